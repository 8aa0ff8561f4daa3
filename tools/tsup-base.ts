import { fileURLToPath } from 'node:url';
import { defineConfig, type Options } from 'tsup';

/** The build that every package shares. Its dependencies stay imports; `@honyaku/common` is copied in. */
export function packageBuild(options: Options = {}) {
  return defineConfig({
    entry: ['src/index.ts'],
    format: 'esm',
    target: 'node20',
    tsconfig: fileURLToPath(new URL('../tsconfig.base.json', import.meta.url)),
    dts: true,
    clean: true,
    silent: true,
    removeNodeProtocol: false,
    ...options,
  });
}
