import { z } from 'zod';
import { labelOf } from '../../experiment/results/table.js';
import { markDifferences } from '../differences.js';
import { clip, count, hint, html, picker, sentence, table, type Content } from '../html.js';
import { readJsonLines } from '../json-lines.js';
import { MOST } from '../limits.js';
import { languagesOf, unlessUnreadable, type Trial } from '../subject.js';

const REASONS = {
  best: 'highest total',
  margin: 'no other won by the margin',
  unscored: 'could not be scored',
  oracle: 'closest to the reference',
};

// JSON writes an infinite score as null.
const score = z.number().nullish();
const candidateSchema = z.object({
  text: z.string(),
  origin: z.string().optional(),
  paraphrase: z.string().optional(),
  features: z.record(z.string(), score).default({}),
  total: score,
});
const choiceSchema = z
  .object({
    source: z.string(),
    chosen: z.int().min(0),
    reason: z.enum(Object.keys(REASONS) as (keyof typeof REASONS)[]),
    candidates: z.array(candidateSchema),
  })
  .refine(({ chosen, candidates }) => chosen < candidates.length, 'its choice is no candidate');

type Choice = z.output<typeof choiceSchema>;

/** The plain translation, and then the others by their totals, the chosen one first. */
function candidateTable({ candidates, chosen }: Choice, [from, to]: (string | undefined)[]) {
  const rank = (place: number) => (place === chosen ? Infinity : (candidates[place].total ?? -Infinity));
  const others = [...candidates.keys()].slice(1).sort((a, b) => rank(b) - rank(a) || 0);
  const shown = [0, ...others].slice(0, MOST.candidates);
  const names = [...new Set(shown.flatMap((place) => Object.keys(candidates[place].features)))];
  const rows = shown.map((place) => {
    const { text, origin = '', paraphrase, features, total } = candidates[place];
    const marked = sentence(markDifferences(candidates[0].text, text).after, to);
    const via = paraphrase !== undefined && html`<small>${sentence(clip(paraphrase), from)}</small>`;
    const figures = [...names.map((name) => (Object.hasOwn(features, name) ? features[name] : undefined)), total].map(
      (value) => value?.toFixed(3),
    );
    return [[place === chosen && html`<b class="chosen">chosen</b>`, marked, via], origin, ...figures];
  });
  const hidden = candidates.length - shown.length;
  return [
    table([['Candidate', 'Origin', ...names, 'Total'], ...rows], 'candidates'),
    hidden > 0 && hint(`Candidates with lower totals: ${hidden}.`),
  ];
}

function entry(trial: Trial, index: number, choice: Choice) {
  const [from, to] = languagesOf(trial);
  const summary = html`<span class="line">${index + 1}</span>${sentence(clip(choice.source), from)}<small
      >${REASONS[choice.reason]}</small
    >`;
  const reference = html`<p>Reference: ${sentence(clip(trial.references[0][index] ?? ''), to)}</p>`;
  return html`<details>
    <summary>${summary}</summary>
    ${reference}${candidateTable(choice, [from, to])}
  </details>`;
}

/** As many choices as fit in `bytes`. Those that changed the translation take the room first. */
async function panel(trial: Trial, path: string, bytes: number) {
  const groups = ['changed the translation', 'kept the plain translation'].map((name) => ({
    name,
    total: 0,
    bytes: 0,
    entries: [] as { markup: Content; end: number }[],
  }));
  let index = 0;
  for await (const choice of readJsonLines(path, choiceSchema)) {
    const group = groups[choice.chosen === 0 ? 1 : 0];
    if (group.bytes < bytes) {
      const markup = await entry(trial, index, choice);
      group.bytes += Buffer.byteLength(markup.toString());
      group.entries.push({ markup, end: group.bytes });
    }
    group.total++;
    index++;
  }
  const panels = groups.map(({ name, total, entries }, place): [string, Content] => {
    const room = place === 0 ? bytes : bytes - groups[0].bytes;
    const shown = entries.filter(({ end }) => end <= room).map(({ markup }) => markup);
    const cut =
      shown.length < total &&
      hint(
        `The first ${count(shown.length)} are shown. All are in the row's explanations.jsonl, and --row gives one row more room.`,
      );
    return [`${name} (${count(total)})`, [cut, shown]];
  });
  return picker('Choices that', panels, groups[0].total > 0 ? 0 : 1);
}

/** `bytes` is the room for each row. */
export async function choicesSection(trial: Trial, bytes: number, notes: string[]) {
  const panels: [string, Content][] = [];
  for (const { row, explanations } of trial.systems) {
    if (explanations === undefined) continue;
    const content = await unlessUnreadable(`the choices of "${row.name}"`, notes, async () =>
      panel(trial, explanations, bytes),
    );
    if (content) panels.push([labelOf(row), content]);
  }
  if (panels.length === 0) return undefined;
  return [
    hint(
      'Open a sentence for its candidates. Words that the plain translation lacks are marked, and a paraphrase stands below its translation.',
    ),
    picker('Row', panels),
  ];
}
