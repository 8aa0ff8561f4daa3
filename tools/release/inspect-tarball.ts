import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { checkPackage, createPackageFromTarballData, type Package } from '@arethetypeswrong/core';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import type { Workspace } from './workspaces.js';

async function publintFaults(bytes: Uint8Array<ArrayBuffer>): Promise<string[]> {
  const { messages, pkg } = await publint({ pack: { tarball: bytes.buffer }, level: 'warning' });
  return messages.map((message) => `publint: ${formatMessage(message, pkg)}`);
}

async function attwFaults(unpacked: Package): Promise<string[]> {
  const result = await checkPackage(unpacked);
  return result.types ? result.problems.map((problem) => `attw: ${JSON.stringify(problem)}`) : ['attw: no types'];
}

/** tsup copies in whatever a manifest fails to name, under a comment with its path, so that fault shows at no install. */
function dependencyFaults(workspace: Workspace, unpacked: Package): string[] {
  const textOf = (pattern: RegExp) =>
    unpacked
      .listFiles()
      .filter((file) => pattern.test(file))
      .map((file) => unpacked.readFile(file))
      .join('\n');
  const [code, types] = [textOf(/\.js$/), textOf(/\.d\.ts$/)];
  const found = (text: string, pattern: RegExp) => new Set(text.matchAll(pattern).map(([, name]) => name));
  const { dependencies, optionalDependencies, peerDependencies } = workspace;
  const declared = new Set(Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies }));
  const quoted = found(code + types, /["'`]((?:@[\w.-]+\/)?[\w.-]+)(?=["'`/])/g);
  const inTypes = found(types, /^(?:im|ex)port .* from '((?:@[\w.-]+\/)?\w[\w.:-]*)/gm);
  const copiedIn = found(code, /^\/\/ ((?:\.\.\/|node_modules\/)(?!.*common\/src\/).*)$/gm);
  return [
    ...[...declared.difference(quoted)].map((name) => `${name} is a dependency that nothing uses`),
    ...[...inTypes.difference(declared)].filter((name) => !isBuiltin(name)).map((name) => `the types need ${name}`),
    ...[...copiedIn].map((path) => `${path} is copied in; make its package a dependency`),
  ];
}

/** Throws unless publint and attw pass, and the manifest names just the packages that are used. */
export async function inspectTarball(workspace: Workspace, tarball: string): Promise<void> {
  const bytes = new Uint8Array(readFileSync(tarball));
  const unpacked = createPackageFromTarballData(bytes);
  const faults = [
    ...(await publintFaults(bytes)),
    ...(await attwFaults(unpacked)),
    ...dependencyFaults(workspace, unpacked),
  ];
  if (faults.length > 0) throw new Error([`${workspace.name} is not fit to publish:`, ...faults].join('\n'));
}
