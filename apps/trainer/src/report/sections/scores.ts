import type { RowResults } from '../../experiment/results/results.js';
import { labelOf, signed, tablesOf } from '../../experiment/results/table.js';
import { hint, html, picker, swatch, table, type Palette } from '../html.js';
import type { Subject, Trial } from '../subject.js';

type Interval = [low: number, high: number];

/** Gives a function that draws an interval, on a scale that holds all of these and any `origin`. */
function scale(intervals: Interval[], origin?: number) {
  const ends = [intervals.flat(), origin ?? []].flat();
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const at = (value: number) => `${(3 + (94 * (value - least)) / (most - least || 1)).toFixed(1)}%`;
  const axis = origin !== undefined && html`<line class="origin" x1="${at(origin)}" x2="${at(origin)}" y2="100%" />`;
  return (value: number, [low, high]: Interval, colour: string) =>
    html`<svg class="interval" color="${colour}" aria-hidden="true">
      ${axis}
      <line x1="${at(low)}" x2="${at(high)}" y1="50%" y2="50%" />
      <circle cx="${at(value)}" cy="50%" r="5" />
    </svg>`;
}

function intervals(rows: RowResults[], metric: string, colourOf: Palette) {
  const scores = rows.map((row) => row.scores[metric]);
  const changes = scores.flatMap(({ change }) => (change ? [change.interval] : []));
  const [drawScore, drawChange] = [scale(scores.map(({ interval }) => interval)), scale(changes, 0)];
  const cells = rows.map((row, index) => {
    const [{ mean, interval, change }, colour] = [scores[index], colourOf(row.name)];
    return [
      [swatch(colour), labelOf(row)],
      `${mean.toFixed(2)} (${interval.map((end) => end.toFixed(2)).join(', ')})`,
      drawScore(mean, interval, colour),
      change && `${signed(change.difference)} (${change.interval.map(signed).join(', ')})`,
      change && drawChange(change.difference, change.interval, colour),
    ];
  });
  const header = ['System', `${metric} (95%)`, '', 'Change (95%)', ''];
  return table([header, ...cells].map((row) => row.slice(0, changes.length > 0 ? undefined : 3)));
}

function intervalsOf({ systems }: Trial, colourOf: Palette) {
  const rows = systems.map(({ row }) => row);
  const metrics = Object.keys(rows[0]?.scores ?? {});
  return picker(
    'Confidence intervals of',
    metrics.map((metric) => [metric, intervals(rows, metric, colourOf)]),
  );
}

export function scoresSection({ results, trials }: Subject, colourOf: Palette) {
  const tables = tablesOf(results).map(({ caption, cells, notes }, index) => {
    const trial = trials.find(({ name }) => name === results.tests[index].name);
    return [html`<h3>${caption}</h3>`, table(cells), notes.map(hint), trial && intervalsOf(trial, colourOf)];
  });
  return tables.length > 0 ? tables : undefined;
}
