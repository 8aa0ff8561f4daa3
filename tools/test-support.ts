import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { repository } from './release/workspaces.js';
import type { Browser } from 'playwright-core';

export { repository };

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

export function available(present: boolean, reason: string): boolean {
  if (!present) console.warn(`Skipping ${reason}.`);
  return present;
}

/** For `describe.runIf`: says why when it is false. */
export const hasPython = () => available(existsSync(python), 'tests against Python oracles: run tools/install-python');
export const hasData = () => available(dataFolder !== undefined, 'tests on public corpora: HONYAKU_DATA is not set');

/** Multilingual BERT, as `tools/install-models` leaves it. */
export const mbert = join(repository, '.venv/mbert');
export const hasMbert = () => available(existsSync(mbert), 'tests on multilingual BERT: run tools/install-models');

/** Debian's, which has fastText built. */
export const systemPython = '/usr/bin/python3';
export const hasFastText = () =>
  available(existsSync('/usr/lib/python3/dist-packages/fasttext'), 'tests against fastText: run tools/install-system');

const chromiumPath =
  process.env.HONYAKU_CHROMIUM ??
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find((path) => existsSync(path));
export const hasBrowser = () => available(chromiumPath !== undefined, 'tests in a browser: run tools/install-system');

/** Headless Chromium, which reaches files and loopback servers and nothing else. The caller closes it. */
export async function launchBrowser(): Promise<Browser> {
  // Most tests import this file, and Playwright is slow to load.
  const { chromium } = await import('playwright-core');
  return chromium.launch({
    executablePath: chromiumPath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--no-first-run',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
    ],
  });
}

/** Chromium's software Vulkan driver, on which WebGPU runs with no GPU. */
const SWIFTSHADER = process.env.HONYAKU_SWIFTSHADER ?? '/usr/lib/chromium/vk_swiftshader_icd.json';

/** For `describe.runIf`. It also points this process and its children at the driver. */
export function hasWebGpu(): boolean {
  Object.assign(process.env, {
    VK_ICD_FILENAMES: SWIFTSHADER,
    XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR ?? tmpdir(),
  });
  return available(existsSync(SWIFTSHADER), 'tests on WebGPU: run tools/install-system');
}

interface ProfiledNode {
  provider?: string;
  op_name: string;
  output_type_shape?: Record<string, number[]>[];
}

/**
 * From the profiles in a folder, how many nodes ran on a GPU, and the ops that fell back to the CPU. Arithmetic on shapes
 * is no fallback: the runtime does it on the host, in int64.
 */
export function placementIn(folder: string): { onDevice: number; fallbacks: string[] } {
  const events = readdirSync(folder).flatMap(
    (name) => JSON.parse(readFileSync(join(folder, name), 'utf8')) as { args?: ProfiledNode }[],
  );
  const nodes = events.flatMap(({ args }) => (args?.provider ? [args] : []));
  const onHost = nodes.filter(({ provider }) => provider === 'CPUExecutionProvider');
  const givesValues = ({ output_type_shape = [] }: ProfiledNode, leastRank: number) =>
    output_type_shape
      .flatMap(Object.entries<number[]>)
      .some(([type, shape]) => type !== 'int64' && shape.length >= leastRank);
  const fallen = [
    ...onHost.filter((node) => givesValues(node, 1)),
    ...nodes.filter((node) => node.op_name === 'MemcpyToHost' && givesValues(node, 0)),
  ];
  return { onDevice: nodes.length - onHost.length, fallbacks: [...new Set(fallen.map(({ op_name }) => op_name))] };
}

/** The path of a public corpus file, such as `tanaka/dev.ja`. */
export function dataFile(name: string): string {
  if (dataFolder === undefined) throw new Error('Set HONYAKU_DATA to the folder of public corpora.');
  return resolve(dataFolder, name);
}

/** Runs a script in tools/oracles, which reads one JSON value and prints one. */
export function askOracle<Answer>(script: string, question: unknown, interpreter = python): Answer {
  const options = { input: JSON.stringify(question), encoding: 'utf8', maxBuffer: 2 ** 30 } as const;
  return JSON.parse(execFileSync(interpreter, [join(repository, 'tools/oracles', script)], options)) as Answer;
}
