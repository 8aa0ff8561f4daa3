import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Options } from 'tsup';
import { entriesOf, manifestIn, repository } from './release/workspaces.js';

/** Node can require an ES module, so a program that mixes the two systems still has one copy of each class. */
async function writeCommonJsEntry(name: string): Promise<void> {
  const required = `require('./${name}.js')`;
  const hasDefault = /^ {2}\w+ as default,?$/m.test(await readFile(`dist/${name}.js`, 'utf8'));
  // Tools that read the file without running it must see a default export spelt out.
  const spelt = `Object.assign(exports, ${required});\nexports.__esModule = true;\nexports.default = ${required}.default;`;
  await writeFile(`dist/${name}.cjs`, `${hasDefault ? spelt : `module.exports = ${required};`}\n`);
}

/**
 * The build that every package shares, run in the package's folder. Its dependencies stay imports; `@honyaku/common` is
 * copied in. The declarations come from release/build-types.ts.
 */
export function packageBuild(options: Options = {}): Options {
  return {
    entry: { index: 'src/index.ts' },
    format: 'esm',
    target: 'node26',
    tsconfig: join(repository, 'tsconfig.base.json'),
    clean: true,
    silent: true,
    removeNodeProtocol: false,
    // tsup leaves out the other kinds of dependency by itself.
    external: Object.keys(manifestIn('.').optionalDependencies ?? {}),
    onSuccess: async () => void (await Promise.all(entriesOf(manifestIn('.')).map(writeCommonJsEntry))),
    ...options,
  };
}
