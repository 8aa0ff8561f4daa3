import { HonyakuError } from '@honyaku/common';
import {
  formatPharaoh,
  MAX_ALIGNED_TOKENS,
  parsePharaoh,
  readParallel,
  symmetrize,
  trainAligner,
  type Link,
  type ParallelFiles,
  type Symmetrization,
} from '@honyaku/corpus';
import type { AlignFlags } from '../cli/align.js';
import { print } from '../standard-streams.js';
import { spaceWords, wordNumbering, wordsOf } from './align-words.js';

const LINES_A_WRITE = 1000;
const LINES_TO_CHECK_ORDER = 10_000;

async function printLines(count: number, line: (n: number) => string): Promise<void> {
  for (let start = 0; start < count; start += LINES_A_WRITE) {
    const lines = Array.from({ length: Math.min(LINES_A_WRITE, count - start) }, (_, n) => `${line(start + n)}\n`);
    await print(lines.join(''));
  }
}

async function readWords(files: ParallelFiles, flags: AlignFlags): Promise<string[][]> {
  const records = await readParallel(files);
  return (['source', 'target'] as const).map((side) => {
    const splitting = side === 'source' ? flags.splitSource : flags.splitTarget;
    const lines = spaceWords(
      records.map((record) => record[side]),
      splitting,
      files[side],
    );
    const tooLong = lines.findIndex(
      (line) => line.length > MAX_ALIGNED_TOKENS && wordsOf(line).length > MAX_ALIGNED_TOKENS,
    );
    if (tooLong < 0) return lines;
    throw new HonyakuError(
      'input',
      `${files[side]}, line ${tooLong + 1}: more than ${MAX_ALIGNED_TOKENS} words; put one sentence on each line.`,
    );
  });
}

async function alignText(files: ParallelFiles, flags: AlignFlags, method?: Symmetrization): Promise<void> {
  const [sources, targets] = await readWords(files, flags);
  const number = wordNumbering(flags.exact);
  const pair = (n: number) => ({ source: number(sources[n]), target: number(targets[n]) });
  function* pairs() {
    for (let n = 0; n < sources.length; n++) yield pair(n);
  }
  const aligner = trainAligner(pairs(), {
    iterations: flags.iterations === undefined ? undefined : Number(flags.iterations),
  });
  await printLines(sources.length, (n) => {
    const words = pair(n);
    const links = aligner.align(words, method);
    if (flags.format === 'pharaoh') return formatPharaoh(links);
    const score = Number(aligner.score(words).toFixed(4));
    if (flags.format === 'tsv') return [sources[n], targets[n], formatPharaoh(links), score].join('\t');
    return JSON.stringify({ source: wordsOf(sources[n]), target: wordsOf(targets[n]), links, score });
  });
}

const swapped = (links: Link[]) => links.map(([source, target]): Link => [target, source]);

async function joinLinks(files: ParallelFiles, swap = false, method?: Symmetrization): Promise<void> {
  const records = await readParallel(files);
  let [shared, sharedIfSwapped] = [0, 0];
  const joined = records.map((record, n) => {
    const forward = parsePharaoh(record.source, `${files.source}, line ${n + 1}`);
    const written = parsePharaoh(record.target, `${files.target}, line ${n + 1}`);
    const reverse = swap ? swapped(written) : written;
    if (n < LINES_TO_CHECK_ORDER) {
      shared += symmetrize(forward, reverse, 'intersection').length;
      sharedIfSwapped += symmetrize(forward, swapped(reverse), 'intersection').length;
    }
    return formatPharaoh(symmetrize(forward, reverse, method));
  });
  // Tools differ in which position they write first, and the wrong order would still give well-formed links.
  if (sharedIfSwapped > 1.2 * shared + 20) {
    throw new HonyakuError(
      'input',
      `${files.target} agrees far better with ${files.source} when its positions are read the other way round; ${swap ? 'leave out' : 'add'} --swap.`,
    );
  }
  await printLines(joined.length, (n) => joined[n]);
}

export async function alignCommand(files: ParallelFiles, flags: AlignFlags): Promise<void> {
  const method = flags.method as Symmetrization | undefined;
  // An unknown method is refused here, and not after training.
  symmetrize([], [], method);
  if (flags.symmetrize) return joinLinks(files, flags.swap, method);
  if (flags.swap) throw new HonyakuError('option', '--swap is for files of links; add --symmetrize, or leave it out.');
  return alignText(files, flags, method);
}
