// Writes every package's `types` folder. One run of the compiler serves them all; each package's share is then bundled,
// which copies in what it uses of the private `@honyaku/common`.
import { execFileSync } from 'node:child_process';
import { mkdtempDisposableSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';
import { entriesOf, publishedPackages, repository, type Workspace } from './workspaces.js';

const COMMON = /^@honyaku\/common(?:\/(.+))?$/;

using emitted = mkdtempDisposableSync(join(tmpdir(), 'honyaku-types-'));
const declarationsOf = (source: string) => join(emitted.path, source.replace(/\.ts$/, '.d.ts'));

function resolveCommon(id: string): string | null {
  const match = COMMON.exec(id);
  return match && declarationsOf(`packages/common/src/${match[1] ?? 'index'}.ts`);
}

async function bundle(workspace: Workspace): Promise<void> {
  const folder = join(repository, workspace.folder);
  const config = (await import(pathToFileURL(join(folder, 'tsup.config.ts')).href)) as {
    default: { entry: Record<string, string> };
  };
  const inputOf = (name: string) => [name, declarationsOf(join(workspace.folder, config.default.entry[name]))] as const;
  await using build = await rollup({
    input: Object.fromEntries(entriesOf(workspace).map(inputOf)),
    external: (id, _importer, isResolved) => !isResolved && !id.startsWith('.') && !COMMON.test(id),
    plugins: [{ name: 'common', resolveId: resolveCommon }, dts()],
  });
  const dir = join(folder, 'types');
  rmSync(dir, { recursive: true, force: true });
  for (const extension of ['d.ts', 'd.cts']) {
    await build.write({ dir, entryFileNames: `[name].${extension}`, chunkFileNames: `shared-[hash].${extension}` });
  }
}

const project = join(import.meta.dirname, 'tsconfig.types.json');
execFileSync('tsc', ['--project', project, '--outDir', emitted.path], { stdio: 'inherit' });
for (const workspace of publishedPackages()) await bundle(workspace);
