import { globSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const repository = fileURLToPath(new URL('../..', import.meta.url));

type Ranges = Record<string, string>;

export interface Manifest {
  name: string;
  version: string;
  private?: boolean;
  exports: Record<string, Record<'import' | 'require', { types: string; default: string }>>;
  files: string[];
  bin?: Record<string, string>;
  dependencies?: Ranges;
  optionalDependencies?: Ranges;
  peerDependencies?: Ranges;
}

export interface Workspace extends Manifest {
  /** From the top of the repository, such as `packages/bleu`. */
  folder: string;
}

export const manifestIn = (folder: string) =>
  JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;

/** The names of a package's public entry points in its `dist` and `types`, such as `index`. */
export const entriesOf = ({ exports }: Manifest) =>
  Object.values(exports).map((entry) => basename(entry.import.default, '.js'));

/** The packages that a release holds. */
export const publishedPackages = (): Workspace[] =>
  globSync('{packages,apps}/*/package.json', { cwd: repository })
    .map(dirname)
    .sort()
    .map((folder) => ({ ...manifestIn(join(repository, folder)), folder }))
    .filter((workspace) => !workspace.private);
