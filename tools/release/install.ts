import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { run } from './run.js';
import { repository } from './workspaces.js';

const INSTALL = ['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund'];

/** Hundreds of megabytes, which are linked from the checkout and not unpacked again for each package. */
const LINKED = Object.fromEntries(
  ['onnxruntime-node', '@tensorflow/tfjs-core', '@tensorflow/tfjs-backend-cpu'].map((name) => [
    name,
    `file:${join(repository, 'node_modules', name)}`,
  ]),
);

function newApp(parent: string, manifest: object): string {
  const app = mkdtempSync(join(parent, 'app-'));
  writeFileSync(join(app, 'package.json'), JSON.stringify(manifest));
  return app;
}

/** Installs names or tarballs in a new folder, and gives that. Honyaku's own packages come only from `registry`. */
export async function install(parent: string, registry: string, packages: string[]): Promise<string> {
  // An override installs nothing by itself, so a dependency that a package fails to declare stays missing.
  const app = newApp(parent, { overrides: LINKED });
  await run(app, [...INSTALL, '--ignore-scripts', `--@honyaku:registry=${registry}`, ...packages]);
  return app;
}

/** Commits the working tree to a new repository, and installs that by its URL, with nothing linked. */
export async function installFromGit(parent: string): Promise<string> {
  const store = join(parent, 'honyaku.git');
  const git = ['git', `--git-dir=${store}`, `--work-tree=${repository}`];
  const settings = ['user.name=check', 'user.email=', 'commit.gpgSign=false'].flatMap((setting) => ['-c', setting]);
  await run(parent, ['git', 'init', '--bare', store]);
  await run(repository, [...git, 'add', '--all']);
  await run(repository, [...git, ...settings, 'commit', '--quiet', '--no-verify', '--message', 'The working tree']);
  const app = newApp(parent, {});
  await run(app, [...INSTALL, `git+${pathToFileURL(store).href}`], { ONNXRUNTIME_NODE_INSTALL: 'skip' });
  return app;
}
