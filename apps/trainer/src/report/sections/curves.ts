import { join } from 'node:path';
import { scalarsOf } from '@honyaku/core-transformer';
import { z } from 'zod';
import { chart, count, hint, html, swatch, table, type Chart, type Content, type Palette } from '../html.js';
import { readJsonLines } from '../json-lines.js';
import { MOST } from '../limits.js';
import { unlessUnreadable, type Subject } from '../subject.js';

// JSON writes an infinite loss as null.
const figure = z.number().catch(NaN);
const figures = z.record(z.string(), figure);
const scores = z.object({ loss: figure, bleu: figure });
const step = z.number();

/** The parts of a line of metrics.jsonl that are shown. */
const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('notice') }),
  z.object({ type: z.literal('start'), pairs: z.number(), parameters: z.number() }),
  z.object({
    type: z.literal('step'),
    step,
    losses: figures,
    rate: figure,
    gradientNorm: figure,
    tokensPerSecond: figure,
  }),
  scores.extend({
    type: z.literal('validation'),
    step,
    directions: z.record(z.string(), scores.extend({ metrics: figures.optional() })),
  }),
  z.object({ type: z.literal('finish'), stopped: z.string(), chosenSteps: z.array(step), dev: scores.optional() }),
]);

type Curve = { x: number[]; y: number[] };

const TITLES = new Map([
  ['loss/translation', 'Training loss'],
  ['dev/loss', 'Dev loss'],
  ['dev/bleu', 'Dev BLEU'],
  ['training/rate', 'Learning rate'],
  ['training/gradientNorm', 'Gradient norm'],
  ['training/tokensPerSecond', 'Target tokens a second'],
]);
const ENDINGS = new Map([
  ['limit', 'at its limit'],
  ['patience', 'no more gain'],
]);
const IN_SIGHT = 3;
const DASHES = [[], [8, 4], [2, 3]];

/** Each point is the mean of some neighbours, and stands at the last of them. */
export function thin({ x, y }: Curve): Curve {
  const size = Math.ceil(x.length / MOST.points);
  const thinned: Curve = { x: [], y: [] };
  for (let start = 0; start < x.length; start += size) {
    const values = y.slice(start, start + size);
    thinned.x.push(x[start + values.length - 1]);
    thinned.y.push(Number((values.reduce((sum, value) => sum + value) / values.length).toPrecision(4)));
  }
  return thinned;
}

async function readMetrics(folder: string) {
  const curves = new Map<string, Curve>();
  let [sizes, steps, ending]: [string[], number, string[]] = [['', ''], 0, []];
  for await (const event of readJsonLines(join(folder, 'metrics.jsonl'), eventSchema, { growing: true })) {
    if (event.type === 'start') sizes = [event.parameters, event.pairs].map(count);
    else if (event.type === 'finish' && event.dev) {
      const { stopped, chosenSteps, dev } = event;
      ending = [ENDINGS.get(stopped) ?? stopped, chosenSteps.join(', '), dev.loss.toFixed(3), dev.bleu.toFixed(2)];
    } else if (event.type === 'step' || event.type === 'validation') {
      steps = event.step;
      for (const [name, value] of scalarsOf(event).filter(([, value]) => Number.isFinite(value))) {
        const { x, y } = curves.getOrInsertComputed(name, () => ({ x: [], y: [] }));
        x.push(event.step);
        y.push(value);
      }
    }
  }
  return { curves, cells: [...sizes, count(steps), ...(ending.length > 0 ? ending : ['not yet', '', '', ''])] };
}

/** The usual three come first, then what techniques add, and last the optimiser's. */
function rank(name: string): number {
  const place = [...TITLES.keys()].indexOf(name);
  return place < 0 ? 2.5 : place;
}

export async function curvesSection({ trainings, notes }: Subject, colourOf: Palette) {
  const charts = new Map<string, Chart['series']>();
  const rows = [];
  for (const [row, seeds] of Map.groupBy(trainings, (training) => training.row)) {
    for (const [index, { seed, folder }] of seeds.entries()) {
      const [label, colour] = [seed === undefined ? row : `${row}, seed ${seed}`, colourOf(row)];
      const metrics = await unlessUnreadable(`the curves of "${label}"`, notes, () => readMetrics(folder));
      if (!metrics) continue;
      rows.push([[swatch(colour), label], ...metrics.cells]);
      for (const [name, curve] of metrics.curves)
        charts.getOrInsert(name, []).push({ label, colour, dash: DASHES[index], ...thin(curve) });
    }
  }
  if (rows.length === 0) return undefined;
  const ordered = [...charts].sort(([a], [b]) => rank(a) - rank(b));
  if (ordered.length > MOST.charts)
    notes.push(`Only ${MOST.charts} of the ${ordered.length} kinds of curve are drawn.`);
  const drawn = ordered
    .slice(0, MOST.charts)
    .map(([name, series]) => chart({ title: TITLES.get(name) ?? name, xLabel: 'Step', series }));
  const grid = (charts: Content) => html`<div class="charts">${charts}</div>`;
  const header = ['Model', 'Parameters', 'Pairs', 'Steps', 'Stopped', 'Weights of step', 'Dev loss', 'Dev BLEU'];
  return [
    table([header, ...rows]),
    hint(
      'Dev BLEU is greedy in the curves, and with a beam in the table. Drag to zoom, double-click to go back, and click a name to hide its curve.',
    ),
    grid(drawn.slice(0, IN_SIGHT)),
    drawn.length > IN_SIGHT &&
      html`<details>
        <summary>More curves (${drawn.length - IN_SIGHT})</summary>
        ${grid(drawn.slice(IN_SIGHT))}
      </details>`,
  ];
}
