import { match, strictEqual } from 'node:assert';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { run } from './run.js';
import { standIns } from './stand-ins.js';
import { repository, type Workspace } from './workspaces.js';

/** A README's first block of code that installs nothing, and the block of text after it, which is what it prints. */
function exampleOf({ folder }: Workspace) {
  const readme = readFileSync(join(repository, folder, 'README.md'), 'utf8');
  const [example, next] = readme
    .matchAll(/^```(\w+)\n(.*?)^```/gms)
    .map(([, language, code]) => ({ language, code }))
    .filter(({ code }) => !code.startsWith('npm install'));
  return { ...example, prints: next?.language === 'text' ? next.code : undefined };
}

/** The example is checked against the published types, as an editor would. */
const TYPE_CHECK = [
  join(repository, 'node_modules/.bin/tsc'),
  ...'--noEmit --strict --checkJs --skipLibCheck --module nodenext --types node --typeRoots'.split(' '),
  join(repository, 'node_modules/@types'),
];

/** Runs a package's example as it is written, in a folder where the package is installed. */
export async function runReadmeExample(workspace: Workspace, app: string): Promise<void> {
  const { language, code, prints } = exampleOf(workspace);
  const cache = join(app, 'cache');
  await standIns[basename(workspace.name)]?.(app, cache);
  writeFileSync(join(app, language === 'sh' ? 'example.sh' : 'example.mjs'), code);
  if (language !== 'sh') await run(app, [...TYPE_CHECK, 'example.mjs']);
  const command = language === 'sh' ? ['bash', '-e', 'example.sh'] : ['node', 'example.mjs'];
  // npx must find the command here, and never fetch a package of its name.
  const output = await run(app, command, { HONYAKU_CACHE: cache, npm_config_offline: 'true', npm_config_yes: 'false' });
  if (prints === undefined) match(output, /\p{L}/u, `The example of ${workspace.name} printed nothing.`);
  else strictEqual(output, prints);
}
