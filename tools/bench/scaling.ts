import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { TrainingEvent } from '@honyaku/core-transformer';
import { canMakeHosts, twoHosts, twoRanks } from '../mpi.js';
import { honyakuBin, repository } from '../test-support.js';
import { tanakaFiles } from './corpora.js';
import { isChosen, median, type Benchmark } from './table.js';

const WARM_UP = 6;
const ROUNDS = 2;
const cases = [
  { preset: 'tiny', steps: 30, parameters: 1.9e6 },
  { preset: 'small', steps: 16, parameters: 6.6e6 },
];
const BASE_PARAMETERS = 60e6;

function launch(launcher: string[], args: string[]): string {
  const [program, ...rest] = [...launcher, process.execPath, ...args];
  return execFileSync(program, rest, { cwd: repository, encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] });
}

/** Of `honyaku train`, with one thread in each process. */
function tokensPerSecond(
  launcher: string[],
  { preset, steps }: (typeof cases)[number],
  out: string,
  ...more: string[]
): number {
  const { source, target } = tanakaFiles('train', '.gz');
  const [flags, settings] = [
    { source, target, out, preset, 'max-steps': steps, threads: 1, device: 'cpu', cache: join(out, '../cache') },
    ['training.dropout=0.1', 'training.average=1', ...more],
  ];
  const args = [
    ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
    ...settings.map((each) => `--set=${each}`),
  ];
  launch(launcher, [
    honyakuBin,
    'train',
    ...args,
    '--dev-source',
    join(out, '../dev'),
    '--dev-target',
    join(out, '../dev'),
  ]);
  const events = readFileSync(join(out, 'metrics.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as TrainingEvent);
  const [first, ...timed] = events.filter((event) => event.type === 'step').slice(WARM_UP - 1);
  return timed.reduce((total, { tokens }) => total + tokens, 0) / (timed.at(-1)!.seconds - first.seconds);
}

const exchangeMs = (launcher: string[], ...sizes: number[]) =>
  JSON.parse(launch(launcher, ['--import', 'tsx', 'tools/bench/scaling-rank.ts', ...sizes.map(String)])) as number[];

/**
 * The same command in two ranks and in one process. Two ranks take two batches a step, and so update half as often for
 * each token; a further column holds them against one process that does that too.
 */
export const benchmark: Benchmark = async function* (filter, folder) {
  // Validation is not what is timed, so it gets one line.
  await writeFile(join(folder, 'dev'), 'a\n');
  const hosts = canMakeHosts() ? twoHosts(folder) : undefined;
  try {
    for (const [link, launcher] of Object.entries({
      'shared memory': twoRanks,
      ...(hosts && { TCP: hosts.command }),
    })) {
      for (const each of cases.filter(({ preset }) => isChosen(`${preset}, ${link}`, filter))) {
        const rounds = Array.from({ length: ROUNDS }, (_, round) => {
          const out = (side: string) => join(folder, `${link} ${each.preset} ${round} ${side}`);
          return [
            tokensPerSecond([], each, out('one')),
            tokensPerSecond(launcher, each, out('two')),
            tokensPerSecond([], { ...each, steps: (each.steps + WARM_UP) / 2 }, out('same'), 'training.accumulate=2'),
          ];
        });
        const [one, two, same] = [0, 1, 2].map((side) => median(rounds.map((round) => round[side])));
        const [own, base] = exchangeMs(launcher, each.parameters, BASE_PARAMETERS);
        const figures = {
          'one process, tokens/s': one,
          'two ranks': two,
          'ratio on equal steps': two / same,
          'exchange, ms': own,
          'for 60M parameters, ms': base,
        };
        yield { case: `${each.preset}, ${link}`, peer: 'one process', ratio: two / one, ...figures };
      }
    }
  } finally {
    hosts?.remove();
  }
};
