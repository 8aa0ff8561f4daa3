import type { Metric, Score } from '../metrics/metric.js';
import type { SignatureContext } from '../signature.js';
import { confidenceInterval, pairedBootstrap, type Interval } from '../significance/bootstrap.js';
import { pairedRandomization } from '../significance/randomization.js';
import { systemStatistics, type Statistics } from '../statistics.js';
import type { TestSet, Text } from './inputs.js';
import type { Sampling } from './plan.js';

export type Outcome = Score & Partial<Interval> & { pValue?: number };

/** One metric's outcome for each system, or for each sentence. */
export interface Column {
  metric: Metric;
  context: SignatureContext;
  outcomes: Outcome[];
}

function statisticsOf(metric: Metric, { systems, references }: TestSet): Statistics[] {
  const linesOf = ({ lines }: Text) => lines;
  return systemStatistics(metric, systems.map(linesOf), references.map(linesOf));
}

function resample(metric: Metric, systems: Statistics[], sampling: Sampling): Partial<Outcome>[] {
  if (sampling.test === 'confidence') return [confidenceInterval(metric, systems[0], sampling)];
  return (sampling.test === 'paired-bs' ? pairedBootstrap : pairedRandomization)(metric, systems, sampling);
}

export function evaluateSystems(metric: Metric, testSet: TestSet, sampling?: Sampling): Column {
  const systems = statisticsOf(metric, testSet);
  const tested = sampling ? resample(metric, systems, sampling) : [];
  const count = sampling?.test === 'paired-ar' ? { trials: sampling.samples } : { resamples: sampling?.samples };
  return {
    metric,
    context: { references: testSet.references.length, seed: sampling?.seed, ...count },
    outcomes: systems.map((system, s) => ({ ...metric.result(system.totals()), ...tested[s] })),
  };
}

export function evaluateSentences(metric: Metric, testSet: TestSet): Column {
  const [system] = statisticsOf(metric, testSet);
  const outcomes = Array.from({ length: system.sentences }, (_, i) => metric.result(system.row(i)));
  return { metric, context: { references: testSet.references.length }, outcomes };
}
