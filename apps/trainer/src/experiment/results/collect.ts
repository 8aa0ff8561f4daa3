import { join } from 'node:path';
import { signature, systemStatistics, type Metric } from '@honyaku/bleu';
import type { Experiment } from '../file/read-experiment.js';
import type { Row } from '../file/rows.js';
import { readAlongside, type TestSet } from '../file/test-set.js';
import type { Plan, Run } from '../work/plan.js';
import { EXPLANATIONS, TRANSLATIONS } from '../work/translation.js';
import type { OutFolder } from './out-folder.js';
import type { Difference, Results, RowResults, RunResults, TestResults } from './results.js';
import { compare, sampleOf, summarize, type Sample } from './significance.js';

/** A row on one test set, with a sample for each metric. */
interface Scored {
  row: Row;
  runs: Run[];
  samples: Sample[];
  /** For each run, how often it wrote `<unk>`. */
  unknownWords: number[];
  against?: { name: string; changes: Difference[] };
}

export const byMetric = <Value>({ metrics }: TestSet, value: (metric: Metric, index: number) => Value) =>
  Object.fromEntries(metrics.map((metric, index) => [metric.name, value(metric, index)]));

export const signaturesOf = (test: TestSet) =>
  byMetric(test, (metric) => signature(metric, { references: test.references.length }));

async function score(row: Row, all: Run[], test: TestSet): Promise<Scored> {
  const runs = all.filter(({ translations }) => translations.has(test)).sort((a, b) => a.seed - b.seed);
  const files = runs.map(({ translations }) => join(translations.get(test)!.folder, TRANSLATIONS));
  const outputs = await Promise.all(files.map((file) => readAlongside(file, test.requests.length)));
  const sample = (metric: Metric) =>
    sampleOf(metric, systemStatistics(metric, outputs, test.references), 'settings' in row);
  const unknownWords = outputs.map((lines) => lines.join().split('<unk>').length - 1);
  return { row, runs, samples: test.metrics.map(sample), unknownWords };
}

const arePaired = (a: Run[], b: Run[]) =>
  a.length === b.length && a.every(({ training }, index) => training && training.root === b[index].training?.root);

/** Sets `against` on the rows that are tested against this one. */
function testAgainst(baseline: Scored, all: Scored[], { metrics }: TestSet): void {
  const { name } = baseline.row;
  const namesIt = ({ against }: Row) => (against === undefined ? baseline === all[0] : against === name);
  const rivals = all.filter((other) => other !== baseline && namesIt(other.row));
  const changes = metrics.map((metric, index) => {
    const samples = rivals.map(({ samples, runs }) => ({
      sample: samples[index],
      paired: arePaired(runs, baseline.runs),
    }));
    return compare(metric, baseline.samples[index], samples);
  });
  rivals.forEach((rival, place) => (rival.against = { name, changes: changes.map((each) => each[place]) }));
}

async function filesAndCosts(row: Row, { seed, training, translations }: Run, test: TestSet, out: OutFolder) {
  const name = `${training ? 'seed' : 'run'}-${seed}`;
  const step = translations.get(test)!;
  const link = await out.link(step.folder, row.name, name, test);
  const explanations = 'rerank' in row && row.rerank ? `${link}/${EXPLANATIONS}` : undefined;
  const own = { file: `${link}/${TRANSLATIONS}`, explanations, seconds: step.result.seconds };
  if (!training) return { translations: own };
  const { parameters, steps, seconds, cpuSeconds } = training.step.result;
  const folder = await out.link(training.step.folder, row.name, name);
  return { model: { seed, folder, parameters, steps, seconds, cpuSeconds }, translations: own };
}

async function rowResults(own: Scored, test: TestSet, out: OutFolder): Promise<RowResults> {
  const { row, samples, against } = own;
  const scores = byMetric(test, (_, index) => ({ ...summarize(samples[index]), change: against?.changes[index] }));
  const runs: RunResults[] = [];
  for (const [index, run] of own.runs.entries()) {
    const scores = byMetric(test, (_, metric) => samples[metric].scores[index]);
    const unknownWords = own.unknownWords[index] || undefined;
    runs.push({ ...(await filesAndCosts(row, run, test, out)), scores, unknownWords });
  }
  const oracle = 'rerank' in row && row.rerank?.by === 'oracle' ? 'choice' : 'settings' in row ? row.oracle : undefined;
  return { name: row.name, oracle, against: against?.name, scores, runs };
}

async function testResults(test: TestSet, plan: Plan, out: OutFolder): Promise<TestResults> {
  const { name, languages, requests } = test;
  const scored: Scored[] = [];
  for (const [row, runs] of plan.runs) if (row.tests.includes(name)) scored.push(await score(row, runs, test));
  for (const baseline of scored) testAgainst(baseline, scored, test);
  const rows: RowResults[] = [];
  for (const own of scored) rows.push(await rowResults(own, test, out));
  const signatures = signaturesOf(test);
  return { name, languages, sentences: requests.length, file: await out.writeTest(test), signatures, rows };
}

/** Scores a plan whose steps are all done, and links each row's files into the experiment's folder. */
export async function collectResults(experiment: Experiment, plan: Plan, out: OutFolder): Promise<Results> {
  const { title, description, settingsHash } = experiment;
  await out.begin();
  const tests: TestResults[] = [];
  for (const test of plan.tests) tests.push(await testResults(test, plan, out));
  const machines = [...plan.runs.values()].flat().flatMap(({ training }) => training?.step.result.machine ?? []);
  return { formatVersion: 1, title, description, settingsHash, machines: [...new Set(machines)], tests };
}
