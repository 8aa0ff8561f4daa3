import { readdirSync } from 'node:fs';
import { bleu, chrf, corpusScore, corpusStatistics, ter, type Metric, type ReferenceStream } from '@honyaku/bleu';
import { Random } from '@honyaku/common';
import { readLines } from '@honyaku/common/lines';
import { expect } from 'vitest';
import { askOracle, dataFile } from '../../../tools/test-support.js';

export const metrics: Record<string, (options?: any) => Metric> = { bleu, chrf, ter };

export const wmt = (name: string) => readLines(dataFile(`wmt22/${name}.gz`));
export const wmtSystems = (pair: string) =>
  readdirSync(dataFile('wmt22'))
    .filter((name) => name.startsWith(`${pair}.hyp.`))
    .map((name) => name.slice(0, -'.gz'.length));

const FRAGMENTS = [
  ...`the The cat CAT sat on a mat it's 's don't U.S. e-mail (hi) İ ΟΔΟΣ ẞ é e\u0301 1 23 4.5 6,7 8- .9 ٣ ½`.split(' '),
  ...'. , .. ., - -- \' " ! ? ; : ( ) / \\ $ % _ ` ~ & &amp; &quot; &lt; &gt; &amp;lt; &amp;amp; <skipped>'.split(' '),
  ...'猫 が 座っ た 東京 カタカナ ｶﾅ 。 、 「 」 ・ ！ ？ （ Ａ １ ㈱ 〜 … — “ € © 𠮷 😀 👍🏽 👨‍👩‍👧 한국 ไทย'.split(' '),
  ...'\t\n\v\f\r\x1c\x1d\x1e\x1f\x85\xa0\u1680\u180e\u2003\u200b\u2028\u2029\u202f\u3000\ufeff',
  '-\n',
  '\n-',
];

/** A seeded test set of awkward text, in which hypotheses and references are corruptions of one another. */
export function awkwardTestSet(seed: number, sentences: number, streams: number) {
  const random = new Random(seed);
  const fragment = () => random.pick(FRAGMENTS) + random.pick(['', ' ', ' ']);
  const originals = Array.from({ length: sentences }, () => Array.from({ length: random.below(20) }, fragment));
  const variants = () =>
    originals.map((original) => {
      const pieces = original.flatMap((piece) =>
        random.pick([[], [fragment()], [piece, piece], ...Array(9).fill([piece])]),
      );
      const moved = pieces.splice(random.below(pieces.length), random.below(4));
      return random.below(30) === 0 ? '' : pieces.toSpliced(random.below(pieces.length + 1), 0, ...moved).join('');
    });
  return { hypotheses: variants(), references: Array.from({ length: streams }, variants) };
}

export interface Job {
  metric: string;
  options: object;
  hypotheses: string[];
  references: ReferenceStream[];
}

/** Compares every sentence's statistics and score, and the corpus's score, details and signature. */
export function expectSameAsSacrebleu(jobs: Job[]) {
  const answers = askOracle<any[]>('sacrebleu_scores.py', jobs);
  jobs.forEach(({ metric: name, options, hypotheses, references }, j) => {
    const metric = metrics[name](options);
    const expected = answers[j];
    const statistics = corpusStatistics(metric, hypotheses, references);
    hypotheses.forEach((hypothesis, i) => {
      const label = JSON.stringify([options, hypothesis, references.map((stream) => stream[i])]);
      expect([...statistics.row(i)], label).toEqual(expected.statistics[i]);
      expect(metric.value(statistics.row(i)), label).toBeCloseTo(expected.sentenceScores[i], 10);
    });
    const result = corpusScore(metric, hypotheses, references, { onWarning() {} });
    expect(result.score).toBeCloseTo(expected.score, 10);
    expect([result.name, result.verbose ?? '']).toEqual([expected.name, expected.verbose]);
    const settings = (signature: string) => signature.replace(/(\|order:\d+)?\|version:.*/, '');
    expect(settings(result.signature)).toBe(settings(expected.signature));
  });
}
