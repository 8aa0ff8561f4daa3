import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const repository = fileURLToPath(new URL('..', import.meta.url));

/** The built command. */
export const honyakuBin = join(repository, 'apps/trainer/bin/honyaku.js');

/** The Python that holds the oracles and peers, as `tools/install-python` leaves it. */
export const python = process.env.HONYAKU_PYTHON ?? join(repository, '.venv/bin/python');

/** For a PyTorch peer. Without these, glibc returns its large tensors to the system at every step, which slows it. */
export const torchEnvironment = {
  ...process.env,
  MALLOC_MMAP_THRESHOLD_: `${2 ** 30}`,
  MALLOC_TRIM_THRESHOLD_: `${2 ** 32}`,
};

const dataFolder = process.env.HONYAKU_DATA;

function available(present: boolean, reason: string): boolean {
  if (!present) console.warn(`Skipping ${reason}.`);
  return present;
}

/** For `describe.runIf`: says why when it is false. */
export const hasPython = () => available(existsSync(python), 'tests against Python oracles: run tools/install-python');
export const hasData = () => available(dataFolder !== undefined, 'tests on public corpora: HONYAKU_DATA is not set');

/** The path of a public corpus file, such as `tanaka/dev.ja`. */
export function dataFile(name: string): string {
  if (dataFolder === undefined) throw new Error('Set HONYAKU_DATA to the folder of public corpora.');
  return resolve(dataFolder, name);
}

/** Runs a script in tools/oracles, which reads one JSON value and prints one. */
export function askOracle<Answer>(script: string, question: unknown): Answer {
  const options = { input: JSON.stringify(question), encoding: 'utf8', maxBuffer: 2 ** 30 } as const;
  return JSON.parse(execFileSync(python, [join(repository, 'tools/oracles', script)], options)) as Answer;
}
