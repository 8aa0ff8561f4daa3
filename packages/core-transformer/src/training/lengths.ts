import type { ParallelRecord } from '@honyaku/corpus';
import { splitSentences } from '@honyaku/segment';
import type { CorpusSummary } from '../data/encode-corpus.js';
import type { Side } from '../model/architecture.js';
import type { Lengths } from '../model/config.js';

const LINES_COUNTED = 5000;

function usualSentences(sample: readonly ParallelRecord[], side: Side): number {
  const stride = Math.ceil(sample.length / LINES_COUNTED);
  const counts = sample.flatMap((record, index) => (index % stride === 0 ? splitSentences(record[side]).length : []));
  return Math.max(1, counts.sort((a, b) => a - b)[Math.floor(0.99 * counts.length)]);
}

/** How long the lines are that a model learns from. A fine-tuned one still knows those that its parent learned. */
export function learnedLengths(
  sample: readonly ParallelRecord[],
  corpus: CorpusSummary,
  parent?: Record<Side, Lengths>,
): Record<Side, Lengths> {
  const of = (side: Side): Lengths => {
    const own = { ...corpus.lengths[side], sentences: usualSentences(sample, side) };
    const most = (kind: keyof Lengths) => Math.max(own[kind], parent?.[side][kind] ?? 0);
    return { usual: most('usual'), longest: most('longest'), sentences: most('sentences') };
  };
  return { source: of('source'), target: of('target') };
}
