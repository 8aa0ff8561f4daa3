import { chrf, corpusStatistics } from '@honyaku/bleu';
import { labelOf, signed } from '../../experiment/results/table.js';
import { markDifferences } from '../differences.js';
import { clip, count, hint, html, picker, sentence } from '../html.js';
import { MOST } from '../limits.js';
import { languagesOf, type System, type Trial } from '../subject.js';

/** A system's first run, with each sentence's chrF. Unlike BLEU, that is sound for one sentence. */
function scored({ references, tokens }: Trial, { row, outputs: [lines] }: System) {
  const metric = chrf({ lowercase: tokens.lowercase });
  const statistics = corpusStatistics(metric, lines, references);
  return { row, label: labelOf(row), lines, scores: lines.map((_, index) => metric.value(statistics.row(index))) };
}

type Scored = ReturnType<typeof scored>;

/** One sentence. With no baseline, its differences are those from the reference. */
function card(trial: Trial, index: number, own: Scored, baseline?: Scored) {
  const [from, to] = languagesOf(trial);
  const reference = trial.references[0][index];
  const { before, after } = markDifferences(baseline?.lines[index] ?? reference, own.lines[index]);
  const scores = [baseline ?? [], own].flat().map(({ scores }) => scores[index].toFixed(2));
  const entries = [
    ['Source', sentence(clip(trial.requests[index].source), from)],
    ['Reference', sentence(baseline ? clip(reference) : before, to)],
    ...(baseline ? [[baseline.label, sentence(before, to)]] : []),
    [own.label, sentence(after, to)],
  ];
  const change = baseline && html`<b>${signed(own.scores[index] - baseline.scores[index])}</b>`;
  const list = entries.map(
    ([name, text]) =>
      html`<dt>${name}</dt>
        <dd>${text}</dd>`,
  );
  return html`<article class="card">
    <header><span>Sentence ${index + 1}</span><span>chrF ${scores.join(' → ')} ${change}</span></header>
    <dl>${list}</dl>
  </article>`;
}

function panel(trial: Trial, own: Scored, baseline?: Scored) {
  const values = own.scores.map((score, index) => score - (baseline?.scores[index] ?? 0));
  const ranked = [...values.keys()].sort((a, b) => values[b] - values[a]);
  const middle = Math.ceil(ranked.length / 2);
  const [high, low] = baseline
    ? [ranked.filter((index) => values[index] > 0), ranked.filter((index) => values[index] < 0)]
    : [ranked.slice(0, middle), ranked.slice(middle)];
  const column = (title: string, indices: number[]) =>
    html`<div>
      <h4>${title}</h4>
      ${indices.slice(0, MOST.sentences).map((index) => card(trial, index, own, baseline))}
    </div>`;
  const even = ranked.length - high.length - low.length;
  return [
    baseline &&
      hint(
        `Sentences that gained: ${count(high.length)}. Lost: ${count(low.length)}. Scored the same: ${count(even)}.`,
      ),
    html`<div class="pair">
      ${column(baseline ? 'Gained most' : 'Best', high)}${column(baseline ? 'Lost most' : 'Worst', low.reverse())}
    </div>`,
  ];
}

export function sentencesSection(trial: Trial) {
  const all = trial.systems.map((system) => scored(trial, system));
  const pairs = all.map((own) => ({ own, baseline: all.find(({ row }) => row.name === own.row.against) }));
  const first = Math.max(
    0,
    pairs.findIndex(({ baseline }) => baseline),
  );
  return [
    hint("Ranked by the chrF of each row's first run."),
    picker(
      'Compare',
      pairs.map(({ own, baseline }) => [
        `${own.label} against ${baseline?.label ?? 'the reference'}`,
        panel(trial, own, baseline),
      ]),
      first,
    ),
  ];
}
