// Packs each public package, installs it alone outside the checkout, imports it and runs its commands.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkRerankExample } from './check-rerank-example.js';
import { repository } from './test-support.js';

interface Workspace {
  name: string;
  version: string;
  path: string;
  private?: boolean;
}

// npm hands its own settings to scripts, and they would point each install back at the checkout.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_config_(local_prefix|allow_scripts)/.test(name),
);
const env = Object.fromEntries(inherited);
const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

const workspaces = JSON.parse(run(repository, 'npm', 'query', '.workspace')) as Workspace[];
const published = workspaces.filter((workspace) => !workspace.private);
const scratch = mkdtempSync(join(tmpdir(), 'honyaku-packages-'));
const tarballOf = ({ name, version }: Workspace) =>
  `file:${join(scratch, `${name.slice(1).replace('/', '-')}-${version}.tgz`)}`;

/** Hundreds of megabytes, which are linked from the checkout and not unpacked again for each package. */
const linked = Object.fromEntries(
  ['onnxruntime-node', '@tensorflow/tfjs-core', '@tensorflow/tfjs-backend-cpu'].map((name) => [
    name,
    `file:${join(repository, 'node_modules', name)}`,
  ]),
);

/** Installs just these packages, and gives the folder. */
function install(chosen: Workspace[]): string {
  const app = mkdtempSync(join(scratch, 'app-'));
  const tarballs = (some: Workspace[]) => Object.fromEntries(some.map((one) => [one.name, tarballOf(one)]));
  // An override installs nothing by itself, so a dependency that the package fails to declare stays missing.
  const manifest = { dependencies: tarballs(chosen), overrides: { ...tarballs(published), ...linked } };
  writeFileSync(join(app, 'package.json'), JSON.stringify(manifest));
  run(app, 'npm', 'install', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund');
  return app;
}

function check(workspace: Workspace): void {
  const { name, path } = workspace;
  const { exports, bin = {} } = JSON.parse(readFileSync(join(path, 'package.json'), 'utf8')) as Record<string, object>;
  const app = install([workspace]);
  for (const entry of Object.keys(exports)) {
    run(app, 'node', '--input-type=module', '--eval', `await import(${JSON.stringify(name + entry.slice(1))})`);
  }
  for (const command of Object.keys(bin))
    run(app, join(app, 'node_modules/.bin', command), command === 'honyaku' ? 'doctor' : '--help');
  rmSync(app, { recursive: true });
  console.log(`${name} installs and runs alone.`);
}

try {
  const chosen = published.flatMap(({ name }) => ['--workspace', name]);
  run(repository, 'npm', 'pack', '--pack-destination', scratch, ...chosen);
  published.forEach(check);
  await checkRerankExample(install(published.filter(({ name }) => /\/(paraphrase|reranker)$/.test(name))));
  console.log('paraphrase and reranker improve a local service by themselves.');
} finally {
  rmSync(scratch, { recursive: true });
}
