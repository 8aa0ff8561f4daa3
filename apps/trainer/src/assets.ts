import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** The text of a file in this package's `assets` folder, as `../assets/NAME`, or of one in a dependency. */
export const readAsset = (name: string) => readFileSync(createRequire(import.meta.url).resolve(name), 'utf8');
