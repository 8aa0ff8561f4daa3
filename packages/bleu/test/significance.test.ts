import {
  bleu,
  chrf,
  confidenceInterval,
  pairedBootstrap,
  pairedRandomization,
  ribes,
  systemStatistics,
  ter,
} from '@honyaku/bleu';
import { describe, expect, it } from 'vitest';
import { askOracle, hasData, hasPython } from '../../../tools/test-support.js';
import { NumpyRandom } from '../src/significance/numpy-random.js';
import { awkwardTestSet, metrics, wmt } from './support.js';

const withPython = hasPython();
const tests = { bs: pairedBootstrap, ar: pairedRandomization };
const {
  hypotheses,
  references: [reference, rival, third],
} = awkwardTestSet(1, 80, 3);

function expectSameAsSacrebleu(jobs: any[]) {
  const answers = askOracle<any[][]>('sacrebleu_paired.py', jobs);
  jobs.forEach((job, j) => {
    const metric = metrics[job.metric]();
    const results: any[] = tests[job.test as 'bs' | 'ar'](
      metric,
      systemStatistics(metric, job.systems, job.references),
      job,
    );
    expect(
      results.map(({ pValue }) => pValue),
      `${job.metric} ${job.test}`,
    ).toEqual(answers[j].map((answer) => answer.p_value));
    if (job.test === 'ar') return;
    // sacreBLEU scores its resamples in single precision.
    results.forEach(({ mean, margin }, s) => {
      expect(mean).toBeCloseTo(answers[j][s].mean, 4);
      expect(margin).toBeCloseTo(answers[j][s].ci, 4);
    });
  });
}

describe('significance', () => {
  it.each([bleu(), chrf(), ter(), ribes()])('gives p = 1 to identical outputs under $name', (metric) => {
    const systems = systemStatistics(metric, [hypotheses, [...hypotheses]], [reference]);
    for (const test of Object.values(tests)) expect(test(metric, systems, { samples: 200 })[1].pValue).toBe(1);
  });

  it('does not call a change to one sentence significant, and does call a perfect system so', () => {
    const systems = systemStatistics(
      bleu(),
      [hypotheses, hypotheses.with(2, 'quite another line'), reference],
      [reference],
    );
    const [, slight, perfect] = pairedRandomization(bleu(), systems, { samples: 999 });
    expect([slight.pValue, perfect.pValue]).toEqual([1, 0.001]);
    expect(pairedBootstrap(bleu(), systems).map(({ pValue }) => pValue! < 0.05)).toEqual([false, false, true]);
  });

  it('repeats under one seed, whatever other systems are in the test', () => {
    const systems = systemStatistics(chrf(), [hypotheses, rival, third], [reference]);
    const interval = confidenceInterval(chrf(), systems[2], { seed: 5 });
    expect(pairedBootstrap(chrf(), systems, { seed: 5 })[2]).toMatchObject(interval);
    expect(confidenceInterval(chrf(), systems[2], { seed: 6 })).not.toEqual(interval);
    expect(interval.low).toBeLessThan(chrf().value(systems[2].totals()));
    expect(interval.high).toBeGreaterThan(chrf().value(systems[2].totals()));
  });

  it('refuses what it cannot test', () => {
    const systems = systemStatistics(bleu(), [hypotheses, rival], [reference]);
    expect(() => pairedBootstrap(bleu(), systems.slice(1))).toThrow(/needs a baseline/);
    expect(() => pairedBootstrap(chrf(), systems)).toThrow(/differ in shape/);
    expect(() => pairedRandomization(bleu(), systems, { samples: 0 })).toThrow(/number of samples/);
    expect(() => pairedRandomization(bleu(), systems, { seed: -1 })).toThrow(/seed/);
  });

  it.runIf(withPython)("draws NumPy's numbers", () => {
    const jobs = [0, 1, 12345, 2 ** 32, 2 ** 53 - 1].flatMap((seed) =>
      [1, 7, 2008, 3e9].map((bound) => ({ seed, bound, count: 2000 })),
    );
    const ours = jobs.map(({ seed, bound, count: length }) => {
      const [forBelow, forBits] = [new NumpyRandom(seed), new NumpyRandom(seed)];
      return {
        below: Array.from({ length }, () => forBelow.below(bound)),
        bits: Array.from({ length }, () => forBits.bit()),
      };
    });
    expect(ours).toEqual(askOracle('numpy_draws.py', jobs));
  });

  it.runIf(withPython)('equals sacreBLEU once it counts ties', () => {
    const shared = {
      samples: 500,
      seed: 9,
      systems: [hypotheses, rival, hypotheses],
      references: [reference, third],
      countTies: true,
    };
    expectSameAsSacrebleu(
      ['bleu', 'chrf', 'ter'].flatMap((metric) => ['bs', 'ar'].map((test) => ({ metric, test, ...shared }))),
    );
  });

  it.runIf(withPython && hasData())('equals sacreBLEU as it stands on close WMT22 systems', async () => {
    const systems = await Promise.all(
      ['NT5', 'JDExploreAcademy', 'Online-W'].map((name) => wmt(`ja-en.hyp.${name}.en`)),
    );
    const shared = { samples: 1000, seed: 12345, systems, references: [await wmt('ja-en.ref.A.en')], countTies: false };
    expectSameAsSacrebleu(
      ['bleu', 'chrf'].flatMap((metric) => ['bs', 'ar'].map((test) => ({ metric, test, ...shared }))),
    );
  });
});
