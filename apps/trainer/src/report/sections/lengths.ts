import { bleu, Statistics, systemStatistics } from '@honyaku/bleu';
import { labelOf } from '../../experiment/results/table.js';
import { chart, count, hint, html, swatch, table, type Palette } from '../html.js';
import type { Trial } from '../subject.js';

const BANDS = 6;

/** Sentences by length, in bands of about equal size. Those of one length stay together. */
export function bandsOf(lengths: number[]): { name: string; members: number[] }[] {
  const sorted = lengths.toSorted((a, b) => a - b);
  const quantiles = Array.from(
    { length: BANDS },
    (_, band) => sorted[Math.ceil(((band + 1) * sorted.length) / BANDS) - 1],
  );
  const tops = [...new Set(quantiles)];
  return tops.map((top, band) => {
    const bottom = band === 0 ? sorted[0] : tops[band - 1] + 1;
    const members = [...lengths.keys()].filter((index) => lengths[index] >= bottom && lengths[index] <= top);
    return { name: bottom === top ? `${top}` : `${bottom}–${top}`, members };
  });
}

function totalsOver(all: Statistics, members: number[]): Float64Array {
  const part = new Statistics(members.length, all.width);
  members.forEach((sentence, index) => part.row(index).set(all.row(sentence)));
  return part.totals();
}

/** `words` holds the words of each source. */
export function lengthsSection({ systems, references, tokens }: Trial, words: string[][], colourOf: Palette) {
  const metric = bleu(tokens);
  const bands = bandsOf(words.map(({ length }) => length));
  const series = systems.map(({ row, outputs }) => {
    const runs = systemStatistics(metric, outputs, references);
    const y = bands.map(
      ({ members }) => runs.reduce((sum, run) => sum + metric.value(totalsOver(run, members)), 0) / runs.length,
    );
    return { label: labelOf(row), colour: colourOf(row.name), x: [...bands.keys()], y };
  });
  const categories = bands.map(({ name }) => name);
  const cells = [
    ['Source words', ...categories],
    ['Sentences', ...bands.map(({ members }) => count(members.length))],
    ...series.map(({ label, colour, y }) => [[swatch(colour), label], ...y.map((score) => score.toFixed(2))]),
  ];
  return [
    hint("The BLEU of the sentences in each band, as the mean over a row's runs."),
    html`<div class="pair">
      ${chart({ title: 'BLEU', xLabel: 'Source words', categories, series })}${table(cells)}
    </div>`,
  ];
}
