import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { ParallelFiles } from '@honyaku/corpus';
import { honyakuBin } from '../test-support.js';
import { corpora, writeParallel } from './corpora.js';
import { isChosen, type Benchmark } from './table.js';

const BUDGET_SECONDS = 120;

/** Runs `honyaku train` with its defaults until it reports the first step. Peak memory is read as Linux gives it. */
async function toFirstStep({ source, target }: ParallelFiles, out: string, cache: string) {
  const began = performance.now();
  const flags = ['--source', source, '--target', target, '--out', out, '--cache', cache];
  const child = spawn(process.execPath, [honyakuBin, 'train', ...flags], { stdio: ['ignore', 'ignore', 'pipe'] });
  for await (const line of createInterface(child.stderr)) {
    if (!line.includes(' step 1 ')) continue;
    const seconds = (performance.now() - began) / 1000;
    const kilobytes = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1]);
    child.kill('SIGKILL');
    await once(child, 'exit');
    return { seconds, 'peak MB': kilobytes / 1024 };
  }
  throw new Error('Training ended before its first step.');
}

/** From raw text to the end of the first step, on copies of kyoto whose lines are numbered so that none repeats. */
export const benchmark: Benchmark = async function* (filter, folder) {
  const records = await corpora.kyoto();
  let written = 0;
  for (const copies of [1, 10, 30]) {
    const name = `kyoto ×${copies}, ${(copies * records.length).toLocaleString('en')} pairs`;
    if (!isChosen(name, filter)) continue;
    const prefix = join(folder, 'train');
    for (; written < copies; written++) {
      const numbered = records.map(({ source, target }) => ({
        source: `${written} ${source}`,
        target: `${written} ${target}`,
      }));
      writeParallel(prefix, numbered, 'a');
    }
    for (const state of copies === 10 ? ['', ', cached'] : ['']) {
      const figures = await toFirstStep(
        writeParallel(prefix, [], 'a'),
        join(folder, name + state),
        join(folder, 'cache'),
      );
      const allowed = (BUDGET_SECONDS * copies) / 10;
      yield { case: name + state, peer: '2 minutes for 900,000 pairs', ratio: allowed / figures.seconds, ...figures };
    }
  }
};
