import { corpusBleu, corpusTer, loadTokenizer, Statistics } from '@honyaku/bleu';
import { Random } from '@honyaku/common';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { readExperiment } from '../src/experiment/file/read-experiment.js';
import { collectResults } from '../src/experiment/results/collect.js';
import { formats } from '../src/experiment/results/formats.js';
import { OutFolder } from '../src/experiment/results/out-folder.js';
import { compare, sampleOf, summarize } from '../src/experiment/results/significance.js';
import { makePlan } from '../src/experiment/work/plan.js';
import { expectSuccess, honyaku, inFolder, linesOf, records, write } from './support.js';

describe('significance', () => {
  // A plain mean over sentences, for which the right answers are known.
  const metric = { columns: ['sum', 'count'], value: (totals) => totals[0] / totals[1] };
  function sample(runs, trained = true) {
    const tables = runs.map((values) => {
      const statistics = new Statistics(values.length, 2);
      statistics.values.set(values.flatMap((value) => [value, 1]));
      return statistics;
    });
    return sampleOf(metric, tables, trained);
  }
  const versus = (sample, baseline, paired) => compare(metric, baseline, [{ sample, paired }])[0];
  const steady = (scores, trained) =>
    sample(
      scores.map((score) => [score, score]),
      trained,
    );
  // Student's t with two degrees of freedom has a closed form.
  const pOf = (t) => 1 - t / Math.sqrt(t ** 2 + 2);
  const T_975 = 4.302653;

  test("with no noise from sentences, it is the paired t-test, Welch's, or the one-sample test", () => {
    const paired = versus(steady([11, 22, 33]), steady([10, 20, 30]), true);
    expect(paired.p).toBeCloseTo(pOf(2 * Math.sqrt(3)), 6);
    expect(paired.interval[1]).toBeCloseTo(2 + T_975 / Math.sqrt(3), 4);
    expect(versus(steady([5, 7]), steady([1, 3]), false).p).toBeCloseTo(pOf(4 / Math.SQRT2), 6);
    expect(versus(steady([1, 2, 3]), steady([0], false), false).p).toBeCloseTo(pOf(2 * Math.sqrt(3)), 6);
    // A single seed is as noisy as the others.
    expect(versus(steady([1, 2, 3]), steady([0]), false).p).toBeCloseTo(pOf(2 / Math.sqrt(4 / 3)), 6);
  });

  test('with no noise from seeds, the interval is that of a mean over sentences', () => {
    const { mean, deviation, interval } = summarize(
      sample([
        [1, 2, 3],
        [1, 2, 3],
      ]),
    );
    expect([mean, deviation]).toEqual([2, 0]);
    expect(interval[0]).toBeCloseTo(2 - T_975 / Math.sqrt(3), 4);
  });

  test('a row does not differ from itself', () => {
    const row = sample([
      [1, 2, 3],
      [4, 1, 9],
    ]);
    for (const paired of [true, false]) expect(versus(row, row, paired).p).toBeCloseTo(1, 6);
  });

  /** How often three seeds a side on 100 sentences give p < 0.05, given the spread that each source adds to a score. */
  function findings({ gain = 0, seeds = 0, sentences = 0, paired = false }) {
    const random = new Random(gain, seeds, sentences);
    const system = (mean) => {
      const strengths = Array.from({ length: 100 }, () => 10 * sentences * random.normal());
      const lucks = [1, 2, 3].map(() => mean + seeds * random.normal());
      return sample(lucks.map((luck) => strengths.map((strength) => luck + strength + random.normal())));
    };
    const trials = Array.from({ length: 1000 }, () => versus(system(gain), system(0), paired));
    return trials.filter(({ p }) => p < 0.05).length / trials.length;
  }

  test.each([{}, { seeds: 1 }, { sentences: 1 }, { seeds: 1, sentences: 1 }, { seeds: 1, paired: true }])(
    'equal methods are seldom told apart: %o',
    (noise) => expect(findings(noise)).toBeLessThan(0.065),
  );

  test('a gain well above the noise is found', () => {
    expect(findings({ gain: 5, seeds: 1, sentences: 0.5 })).toBeGreaterThan(0.9);
  });
});

async function resultsOf(file) {
  const experiment = await readExperiment(inFolder(write('outside.yaml', stringify(file))), inFolder('outside'));
  const plan = await makePlan(experiment);
  for (const step of plan.steps) if (!step.isDone) await step.run();
  return collectResults(experiment, plan, new OutFolder(experiment.out));
}

const english = { source: 'train.ja', target: 'train.en' };
const spoiled = (name, every) =>
  write(name, records.map(({ target }, line) => `${line % every === 1 ? 'no idea' : target}\n`).join(''));

test('two single outputs get the p-value of "honyaku score --paired-ar", and are marked as such', async () => {
  const [a, b] = [spoiled('a.en', 20), spoiled('b.en', 8)];
  const results = await resultsOf({
    tests: { talk: english },
    scoring: { metrics: ['bleu'] },
    variants: [a, b].map((file) => ({ name: file, outputs: { talk: file } })),
  });
  const { p, over } = results.tests[0].rows[1].scores.BLEU.change;
  const scored = expectSuccess(honyaku(['score', 'train.en', '-i', a, b, '--paired-ar', '-f', 'json']));
  expect([p, over]).toEqual([JSON.parse(scored.stdout)[1].BLEU.p_value, 'sentences']);
  expect(formats.text(results)).toMatch(/\d† [^]*says nothing of other seeds/);
});

test('each test set has its own tokeniser, references and first row', async () => {
  const japanese = records.map(({ source }) => source);
  const output = japanese.map((line) => line.slice(1));
  const another = japanese.map((line) => line.slice(2));
  const references = write('another.ja', `${another.join('\r\n')}\r\n\r\n`);
  const { tests } = await resultsOf({
    tests: { there: english, back: { source: 'train.en', target: 'train.ja', languages: 'en-ja', references } },
    variants: [
      { name: 'a', outputs: { there: 'train.en' } },
      { name: 'b', outputs: { back: write('b.ja', output.join('\n')) } },
      { name: 'c', outputs: { back: [write('c.ja', linesOf('source')), 'b.ja'] } },
      { name: 'd', outputs: { back: 'b.ja' }, against: null },
    ],
  });
  const { rows } = tests[1];
  expect(rows.map(({ name, against, runs }) => [name, against, runs.length])).toEqual([
    ['b', undefined, 1],
    ['c', 'b', 2],
    ['d', undefined, 1],
  ]);
  const tokenize = await loadTokenizer('ja-mecab');
  const words = (lines) => lines.map((line) => tokenize(line).join(' '));
  expect(rows[0].scores.BLEU.mean).toBe(corpusBleu(output, [japanese, another], { tokenize }).score);
  expect(rows[0].scores.TER.mean).toBe(corpusTer(words(output), [japanese, another].map(words)).score);
});

test("users' text stays text in every format", async () => {
  const name = '=1+1, "a" | *b* <i> & \\c_{5%}';
  const results = await resultsOf({
    title: '# $x$',
    description: '- one\n\n[two](three)',
    tests: { '@set': english },
    scoring: { metrics: ['chrf'] },
    variants: [
      { name: 'best', outputs: { '@set': 'train.en' } },
      { name, outputs: { '@set': spoiled('a.en', 20) } },
    ],
  });
  expect(formats.markdown(results)).toContain('# \\# \\$x\\$\n\n\\- one \\[two\\](three)\n');
  expect(formats.markdown(results)).toContain('| =1+1, "a" \\| \\*b\\* \\<i\\> \\& \\\\c\\_{5%} |');
  expect(formats.latex(results)).toContain('\\textless{}i\\textgreater{} \\& \\textbackslash{}c\\_\\{5\\%\\}');
  expect(formats.latex(results)).toContain('\\caption{\\# \\$x\\$: @set');
  expect(formats.csv(results)).toMatch(/\n'@set,"'=1\+1, ""a"" \| .*",1,best,sentences,[\d.]+,,-\d/);
  expect(JSON.parse(formats.json(results)).tests[0].rows[1].name).toBe(name);
});

test("a folder that holds the user's own results is refused", () => {
  write('mine/results.csv', 'a,b');
  expect(() => new OutFolder(inFolder('mine'))).toThrow(/already holds "results.csv".*choose another --out/);
});

test('translations that were edited in their folder are made again', async () => {
  const file = {
    tests: { talk: english },
    scoring: { metrics: ['ter'] },
    variants: [{ name: 'a', outputs: { talk: 'train.en' } }],
  };
  await resultsOf(file);
  spoiled('outside/rows/a/run-1/talk/translations.txt', 2);
  expect((await resultsOf(file)).tests[0].rows[0].scores.TER.mean).toBe(0);
});
