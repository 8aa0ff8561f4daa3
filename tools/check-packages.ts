// npm run check-packages [-- NAME...]
// Publishes to a local registry, and then uses each package as its README says, outside the checkout. The names choose
// among the packages, such as bleu, and tarballs, rerank and git.
import { ok } from 'node:assert';
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { checkGitDependencies } from './release/git-dependencies.js';
import { inspectTarball } from './release/inspect-tarball.js';
import { install, installFromGit } from './release/install.js';
import { startRegistry } from './release/local-registry.js';
import { runReadmeExample } from './release/readme-example.js';
import { checkRerankExample } from './release/rerank-example.js';
import { run } from './release/run.js';
import { publishedPackages, type Workspace } from './release/workspaces.js';

const packages = publishedPackages();
const trainer = packages.find(({ name }) => name === '@honyaku/trainer')!;
using scratch = mkdtempDisposableSync(join(tmpdir(), 'honyaku-packages-'));
await using registry = await startRegistry(join(scratch.path, 'registry'));
const installed = (...names: string[]) => install(scratch.path, registry.url, names);

async function checkAlone(workspace: Workspace): Promise<void> {
  const { name, exports, bin = {} } = workspace;
  await inspectTarball(workspace, registry.tarballOf(workspace));
  const app = await installed(name);
  for (const entry of Object.keys(exports).map((path) => JSON.stringify(name + path.slice(1)))) {
    const sameBothWays = `const required = { ...require(${entry}) }; delete required.__esModule;
      import(${entry}).then((imported) => assert.deepStrictEqual(required, { ...imported }));`;
    await run(app, ['node', '--input-type=commonjs', '--eval', sameBothWays]);
  }
  for (const command of Object.keys(bin)) await run(app, [join(app, 'node_modules/.bin', command), '--help']);
  await runReadmeExample(workspace, app);
}

const fromRegistry: Record<string, () => Promise<void>> = {
  ...Object.fromEntries(packages.map((workspace) => [basename(workspace.name), () => checkAlone(workspace)])),
  tarballs: async () => runReadmeExample(trainer, await installed(...packages.map(registry.tarballOf))),
  rerank: async () => checkRerankExample(await installed('@honyaku/paraphrase', '@honyaku/reranker')),
};

async function checkGit(): Promise<void> {
  checkGitDependencies();
  await runReadmeExample(trainer, await installFromGit(scratch.path));
}

const known = [...Object.keys(fromRegistry), 'git'];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
for (const name of chosen) ok(known.includes(name), `There is no check ${name}; choose among ${known.join(', ')}.`);

async function report(name: string, check: () => Promise<void>): Promise<void> {
  try {
    await check();
    console.log(`${name}: passed`);
  } catch (error) {
    console.error(`${name}: failed\n${(error as Error).message}`);
    process.exitCode = 1;
  }
}

// The install from git takes longest and needs no registry, so it runs beside the rest.
const git = chosen.includes('git') && report('git', checkGit);
const waiting = chosen.filter((name) => name !== 'git');
const takeTurns = async () => {
  for (let name; (name = waiting.shift());) await report(name, fromRegistry[name]);
};
if (waiting.length > 0) {
  await registry.publish();
  await Promise.all([takeTurns(), takeTurns()]);
}
await git;
