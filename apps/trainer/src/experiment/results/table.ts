import type { Difference, Results, RowResults, RunResults, TestResults } from './results.js';

const SIGNIFICANT = 0.05;
const MARKS = { 'seeds and sentences': '*', sentences: '†' };

/** One test set's table, as plain text that each format escapes in its own way. */
export interface Table {
  caption: string;
  /** The header, and then the rows. */
  cells: string[][];
  /** The first of the columns of size and time. */
  costsFrom: number;
  notes: string[];
}

/** The mean of a figure over a row's runs, if they all have it. */
function meanOver({ runs }: RowResults, figure: (run: RunResults) => number | undefined): number | undefined {
  const mean = runs.reduce((sum, run) => sum + (figure(run) ?? NaN), 0) / runs.length;
  return Number.isNaN(mean) ? undefined : mean;
}

/** The mean over a row's runs. It is absent unless some row has written `<unk>`. */
export function unknownWordsOf(row: RowResults, tests: TestResults[]): number | undefined {
  const isCounted = tests.some(({ rows }) => rows.some(({ runs }) => runs.some(({ unknownWords }) => unknownWords)));
  return isCounted ? meanOver(row, ({ unknownWords = 0 }) => unknownWords) : undefined;
}

export const costsOf = (row: RowResults) => ({
  parameters: meanOver(row, ({ model }) => model?.parameters),
  trainingSeconds: meanOver(row, ({ model }) => model?.seconds),
  trainingCpuSeconds: meanOver(row, ({ model }) => model?.cpuSeconds),
  translatingSeconds: meanOver(row, ({ translations }) => translations.seconds),
});

function time(seconds?: number): string {
  if (seconds === undefined) return '';
  const [unit, size] = seconds >= 3600 ? ['h', 3600] : seconds >= 60 ? ['min', 60] : ['s', 1];
  return `${(seconds / size).toFixed(1)} ${unit}`;
}

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
export const labelOf = ({ name, oracle }: RowResults) => (oracle ? `${name} (oracle)` : name);
export const signed = (value: number) => `${value > 0 ? '+' : ''}${value.toFixed(2)}`;
const markOf = (change?: Difference) => (change && change.p < SIGNIFICANT ? MARKS[change.over] : '');

function cellsOf(row: RowResults, metrics: string[], unknownWords?: number): string[] {
  const scores = metrics.map((metric) => {
    const { mean, deviation, change } = row.scores[metric];
    return `${mean.toFixed(2)}${deviation === undefined ? '' : ` ± ${deviation.toFixed(2)}`}${markOf(change)}`;
  });
  const { change } = row.scores[metrics[0]];
  const { parameters, trainingSeconds, trainingCpuSeconds, translatingSeconds } = costsOf(row);
  return [
    ...[labelOf(row), `${row.runs.length}`, ...scores],
    unknownWords?.toLocaleString('en', { maximumFractionDigits: 1 }) ?? '',
    row.against ?? '',
    change ? `${signed(change.difference)} (${change.interval.map(signed).join(', ')})` : '',
    change ? (change.p < 0.001 ? '<0.001' : change.p.toFixed(3)) : '',
    parameters === undefined ? '' : compact.format(parameters),
    ...[trainingSeconds, trainingCpuSeconds, translatingSeconds].map(time),
  ];
}

function notesOf({ rows, signatures }: TestResults, machines: string[]): string[] {
  const tested = new Set(rows.flatMap(({ scores }) => Object.values(scores).map(({ change }) => change?.over)));
  return [
    rows.some(({ runs }) => runs.length > 1) && 'Scores are the mean ± the standard deviation over runs.',
    rows.some(({ oracle }) => oracle === true) &&
      'An oracle is given the references of earlier sentences as its context, which no real system has.',
    rows.some(({ oracle }) => oracle === 'choice') &&
      'An oracle picks the candidate with the best sentence BLEU against the reference, which no real system has.',
    tested.has('seeds and sentences') &&
      `* marks p < ${SIGNIFICANT}, allowing for both the seeds and the test sentences.`,
    tested.has('sentences') &&
      `† marks p < ${SIGNIFICANT} between two single runs. Their test allows for the test sentences alone, and says nothing of other seeds.`,
    machines.length > 0 && `Times are for one run. Trained on ${machines.join('; ')}.`,
    ...Object.entries(signatures).map(([metric, signature]) => `${metric}: ${signature}`),
  ].filter((note) => note !== false);
}

export function tablesOf({ tests, machines }: Results): Table[] {
  return tests.map((test) => {
    const metrics = Object.keys(test.signatures);
    const quality = ['System', 'Runs', ...metrics, 'Unknown words', 'Against', `${metrics[0]} change (95%)`, 'p'];
    const header = [...quality, 'Parameters', 'Training', 'CPU time', 'Translating'];
    const rows = test.rows.map((row) => cellsOf(row, metrics, unknownWordsOf(row, tests)));
    const isUsed = (_: string, column: number) => column === 0 || rows.some((cells) => cells[column] !== '');
    const about = [test.languages ?? [], `${test.sentences.toLocaleString('en')} sentences`].flat().join(', ');
    const cells = [header, ...rows].map((cells) => cells.filter(isUsed));
    const costsFrom = quality.filter(isUsed).length;
    return { caption: `${test.name} (${about})`, cells, costsFrom, notes: notesOf(test, machines) };
  });
}
