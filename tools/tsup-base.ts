import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig, type Options } from 'tsup';

const repository = fileURLToPath(new URL('..', import.meta.url));

/** The build that every package shares. Its dependencies stay imports; `@honyaku/common` is copied in. */
export function packageBuild(options: Options = {}) {
  return defineConfig({
    entry: ['src/index.ts'],
    format: 'esm',
    target: 'node26',
    tsconfig: join(repository, 'tsconfig.base.json'),
    // tsup would look for the workspace's paths from the package's folder. `npm run typecheck` does the checking.
    dts: { compilerOptions: { baseUrl: repository, noCheck: true } },
    clean: true,
    silent: true,
    removeNodeProtocol: false,
    ...options,
  });
}
