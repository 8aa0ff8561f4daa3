import { existsSync } from 'node:fs';
import { mkdir, readdir, realpath, rmdir, symlink, unlink, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { HonyakuError, onFile } from '@honyaku/common';
import type { TestSet } from '../file/test-set.js';
import { formats } from './formats.js';
import type { Results } from './results.js';

const MAX_NAME = 60;
/** Marks a folder in which the names below are an experiment's. */
const MARK = '.honyaku-experiment';
const [ROWS, TEST_SETS] = ['rows', 'test-sets'];
const TABLES = {
  'results.json': 'json',
  'results.md': 'markdown',
  'results.tex': 'latex',
  'results.csv': 'csv',
} as const;

/** Gives each name a file name that is safe anywhere, and differs from the others in more than case. */
function fileNamer(...reserved: string[]): (name: string) => string {
  const given = new Map<string, string>();
  const taken = new Set(reserved);
  function unusedName(name: string): string {
    const words = name.toLowerCase().match(/[\p{L}\p{N}]+(\.\d+)*/gu) ?? ['unnamed'];
    const plain = [...words.join('-')].slice(0, MAX_NAME).join('');
    let unique = plain;
    for (let copy = 2; taken.has(unique); copy++) unique = `${plain}-${copy}`;
    taken.add(unique);
    return unique;
  }
  return (name) => given.getOrInsertComputed(name, unusedName);
}

/** Removes links, and the folders that held nothing else. What a user has put among them stays. */
async function removeLinks(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isSymbolicLink()) await unlink(join(folder, entry.name));
    else if (entry.isDirectory()) await removeLinks(join(folder, entry.name));
  }
  if ((await readdir(folder)).length === 0) await rmdir(folder);
}

/** Lays out an experiment's folder under the names in its file. The paths that it returns start from there. */
export class OutFolder {
  private readonly rowName = fileNamer();
  private readonly testName = fileNamer('model');

  /** Refuses a folder in which the user's own files would be replaced. It writes nothing. */
  constructor(private readonly out: string) {
    const taken = [ROWS, TEST_SETS, ...Object.keys(TABLES)].find((name) => existsSync(join(out, name)));
    if (taken === undefined || existsSync(join(out, MARK))) return;
    const cause = `${out} already holds "${taken}", which the experiment would replace`;
    throw new HonyakuError('option', `${cause}; choose another --out.`);
  }

  /** The links of an earlier run go, since its rows may have been renamed or changed. */
  async begin(): Promise<void> {
    await this.make(MARK, (path) => writeFile(path, ''));
    const rows = join(this.out, ROWS);
    if (existsSync(rows)) await onFile('write', rows, () => removeLinks(rows));
  }

  /** Links to a step's folder: a run's translations of `test`, or else its model. */
  link(step: string, row: string, run: string, test?: TestSet): Promise<string> {
    return this.make(
      `${ROWS}/${this.rowName(row)}/${run}/${test ? this.testName(test.name) : 'model'}`,
      async (path) => {
        const target = relative(await realpath(dirname(path)), await realpath(step));
        // Windows lets anyone make a junction. Elsewhere the link is relative, so the whole folder can be moved.
        if (!existsSync(path)) await symlink(target, path, 'junction');
      },
    );
  }

  writeTest({ name, requests, references }: TestSet): Promise<string> {
    const lines = requests.map((request, i) => ({ ...request, references: references.map((stream) => stream[i]) }));
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    return this.make(`${TEST_SETS}/${this.testName(name)}.jsonl`, (path) => writeFile(path, text));
  }

  async writeTables(results: Results): Promise<void> {
    for (const [name, format] of Object.entries(TABLES)) {
      await this.make(name, (path) => writeFile(path, formats[format](results)));
    }
  }

  private async make(name: string, write: (path: string) => Promise<void>): Promise<string> {
    const path = join(this.out, name);
    await onFile('write', path, () => mkdir(dirname(path), { recursive: true }).then(() => write(path)));
    return name;
  }
}
