import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { constant, mul, sum } from '@honyaku/engine';
import { describe, expect, test } from 'vitest';
import { loadModel } from '../src/index.js';
import { averageWeights } from '../src/training/average.js';
import { learningRateAt } from '../src/training/schedule.js';
import { dev, examplesOf, newPath, pluginOf, randomModel, records, relativeError, run, stepperFor } from './support.js';

const metricsOf = (out) => readFileSync(join(out, 'metrics.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);

describe('the same seed and steps give the same model', () => {
  test('on any number of threads, and another seed does not', async () => {
    const { bytes } = await run();
    for (const threads of [2, 5]) expect((await run({ threads })).bytes.equals(bytes)).toBe(true);
    expect((await run({ training: { seed: 2 } })).bytes.equals(bytes)).toBe(false);
  });

  test.each(['muon', 'adamw'])('with %s and dropout, however often the run is interrupted', async (optimizer) => {
    // So few records that the run crosses several epochs.
    const data = { train: records.slice(0, 50), dev };
    const options = { data, training: { optimizer, validateEvery: 4, attentionDropout: 0.1 } };
    const out = newPath();
    for (const abortAfter of [3, 5]) {
      expect(await run({ ...options, out, abortAfter })).toMatchObject({ stopped: 'interrupted', steps: abortAfter });
      await loadModel(out);
    }
    const [resumed, straight] = [await run({ ...options, out }), await run(options)];
    expect(resumed.ofType('step').map(({ step }) => step)).toEqual([6, 7, 8]);
    expect(resumed.ofType('step').at(-1).epoch).toBeGreaterThan(1);
    expect(resumed.bytes.equals(straight.bytes)).toBe(true);
    const losses = (folder) => metricsOf(folder).flatMap(({ losses }) => losses ?? []);
    expect(losses(out)).toEqual(losses(straight.out));
  });
});

test('accumulating two batches is one step on their union', async () => {
  const model = randomModel();
  const examples = examplesOf(model.network, records.slice(0, 30));
  const step = async (batches) => {
    const stepper = await stepperFor(model);
    const [{ losses }] = await stepper.steps([{ batches, moment: { step: 1, update: 1, progress: 0, rate: 1e-3 } }]);
    return { losses, state: (await stepper.learner()).optimizerState };
  };
  const [whole, parts] = [await step([examples]), await step([examples.slice(0, 7), examples.slice(7)])];
  expect(parts.losses.translation).toBeCloseTo(whole.losses.translation, 5);
  for (const [name, moment] of Object.entries(whole.state)) {
    expect(relativeError(parts.state[name], moment), name).toBeLessThan(1e-4);
  }
  const [once, twice] = [await run(), await run({ training: { accumulate: 2, maxSteps: 4 } })];
  const tokens = ({ ofType }) => ofType('step').reduce((total, event) => total + event.tokens, 0);
  expect(tokens(twice)).toBe(tokens(once));
});

test('the rate warms up, then decays as asked', () => {
  const plan = { learningRate: 1, warmupSteps: 100 };
  const at = (decay, step) => learningRateAt({ ...plan, decay }, step, step / 1000);
  expect([at('none', 50), at('none', 900), at('inverse-sqrt', 400), at('linear', 500), at('linear', 1000)]).toEqual([
    0.5, 1, 0.5, 0.5, 0,
  ]);
});

describe('a loss that is not finite', () => {
  const exploding = (when) =>
    pluginOf('exploding', {
      losses: {
        exploding: {
          sum: (forward) => mul(sum(forward.pass('encode').states), constant(1e-3)),
          count: () => 1,
          weight: (progress) => (when(progress) ? Infinity : 1),
        },
      },
    });

  test('at one step is skipped', async () => {
    const techniques = [exploding((progress) => progress > 2 / 8 && progress < 3 / 8)];
    const { notices, out, dev } = await run({ techniques });
    expect(notices).toEqual([expect.stringMatching(/Skipped step 3/)]);
    expect(dev.loss).toBeLessThan(10);
    const { weights } = await loadModel(out, { techniques });
    expect(Object.values(weights).every(({ data }) => data.every(Number.isFinite))).toBe(true);
  });

  test('after an update that overflows never reaches the checkpoint or the model', async () => {
    const out = newPath();
    const training = { maxSteps: 30, learningRate: 1e30, checkpointSeconds: 0 };
    await expect(run({ out, training })).rejects.toThrow(/not finite/);
    expect([existsSync(join(out, 'model.safetensors')), readdirSync(join(out, 'training')).sort()]).toEqual([
      false,
      ['lock', 'run.json'],
    ]);
  });

  test('for good stops the run, and the last good model stays', async () => {
    const [out, techniques] = [newPath(), [exploding((progress) => progress > 0.1)]];
    const training = { maxSteps: 40, checkpointSeconds: 0 };
    await expect(run({ out, techniques, training })).rejects.toThrow(/not finite for 10 steps in a row, up to step 14/);
    const { weights } = await loadModel(out, { techniques });
    expect(Object.values(weights).every(({ data }) => data.every(Number.isFinite))).toBe(true);
  });
});

describe('validation', () => {
  // A rate too small to change a weight, so that no validation after the first is a gain.
  const stuck = { maxSteps: 50, learningRate: 1e-50, validateEvery: 2, patience: 3 };

  test('stops a run that no longer gains, and patience survives an interruption', async () => {
    const out = newPath();
    await run({ out, training: stuck, abortAfter: 5 });
    expect(await run({ out, training: stuck })).toMatchObject({ stopped: 'patience', steps: 8, chosenSteps: [2] });
  });

  test('does not stop a run before its last phase', async () => {
    const late = { sum: (forward) => sum(forward.pass('encode').states), count: () => 1, from: 0.3 };
    const { steps, ofType } = await run({ training: stuck, techniques: [pluginOf('late', { losses: { late } })] });
    expect(steps).toBe(22);
    expect(ofType('step').find(({ losses }) => 'late' in losses).step).toBe(16);
  });

  test('keeps the average of the last checkpoints when it is the better model', async () => {
    const training = {
      maxSteps: 240,
      learningRate: 0.1,
      decay: 'none',
      validateEvery: 20,
      patience: 99,
      selectBy: 'loss',
    };
    const { chosenSteps, dev, ofType } = await run({ training });
    expect(chosenSteps).toEqual([200, 220, 240]);
    expect(dev.loss).toBeLessThan(Math.min(...ofType('validation').map(({ loss }) => loss)));
    const mean = await averageWeights([1, 2, 6], async (value) => ({
      w: { data: Float32Array.of(value), shape: [1] },
    }));
    expect([...mean.w.data]).toEqual([3]);
  });

  test('scores Japanese with MeCab words', async () => {
    const reversed = (pairs) => pairs.map(({ source, target }) => ({ source: target, target: source }));
    const result = await run({ data: { train: reversed(records), dev: reversed(dev) }, training: { maxSteps: 1 } });
    expect(result.dev.directions['source-target'].tokenizer).toBe('ja-mecab');
  });
});

test('a run bounded by the clock ends with its rate decayed', async () => {
  const { stopped, ofType } = await run({ training: { maxSteps: 1e9, maxMinutes: 0.05 } });
  const rates = ofType('step').map(({ rate }) => rate);
  expect(stopped).toBe('limit');
  expect(ofType('step').at(-1).progress).toBe(1);
  expect(rates.at(-1)).toBeLessThanOrEqual(Math.max(...rates) * (rates.length > 20 ? 0.5 : 1));
});

test('maxEpochs counts passes over the corpus', async () => {
  const { ofType } = await run({
    data: { train: records.slice(0, 100), dev },
    training: { maxSteps: 1000, maxEpochs: 2 },
  });
  expect(
    new Set(
      ofType('step')
        .slice(0, -1)
        .map(({ epoch }) => epoch),
    ),
  ).toEqual(new Set([1, 2]));
});

test('every pair that is left out is counted', async () => {
  const odd = [
    { source: ' ', target: 'a' },
    { source: 'a', target: '' },
    { source: 'long '.repeat(300), target: 'a' },
  ];
  const { notices, ofType } = await run({ data: { train: [...records, ...odd], dev } });
  expect(notices).toEqual([
    expect.stringMatching(/2 pairs with a blank side/),
    expect.stringMatching(/1 pair of more than 256/),
  ]);
  expect(ofType('start')[0].pairs).toBe(records.length);
});

test('fine-tuning starts from the model, and keeps its vocabulary', async () => {
  const parent = await run({ training: { maxSteps: 150 } });
  const tuned = await run({ from: parent.out });
  expect(tuned.ofType('step')[0].losses.translation).toBeLessThan(parent.ofType('step')[0].losses.translation - 1);
  const tokenizerOf = ({ out }) => readFileSync(join(out, 'tokenizer.json'), 'utf8');
  expect(tokenizerOf(tuned)).toBe(tokenizerOf(parent));
  await expect(run({ from: parent.out, model: { width: 32 } })).rejects.toThrow(/keeps the shape/);
  await expect(run({ from: parent.out, out: parent.out })).rejects.toThrow(/holds another run/);
});

describe('the folder', () => {
  test('of a finished run is left as it is by the same command, and refused to any other', async () => {
    const { out, bytes } = await run();
    expect(readdirSync(join(out, 'training')).sort()).toEqual(['lock', 'run.json']);
    expect((await run({ out })).ofType('step')).toEqual([]);
    await expect(run({ out, training: { seed: 2 } })).rejects.toThrow(/another run, which differs in training.seed/);
    await expect(run({ out, data: { train: records.slice(1), dev } })).rejects.toThrow(/differs in the training data/);
    rmSync(join(out, 'training'), { recursive: true });
    await expect(run({ out })).rejects.toThrow(/already holds "config.json"/);
    expect(readFileSync(join(out, 'model.safetensors')).equals(bytes)).toBe(true);
  });

  test.each(['config.json', 'metrics.jsonl', 'tensorboard', 'training/notes.txt', 'training/run.json', 'train.log'])(
    "never loses a user's %s",
    async (name) => {
      const out = newPath();
      mkdirSync(join(out, name, '..'), { recursive: true });
      writeFileSync(join(out, name), 'mine');
      if (name === 'train.log') await run({ out });
      else await expect(run({ out })).rejects.toThrow(/already holds/);
      expect(readFileSync(join(out, name), 'utf8')).toBe('mine');
      expect(existsSync(join(out, 'model.safetensors'))).toBe(name === 'train.log');
    },
  );

  test('of a finished run stays its own when the weights are moved away', async () => {
    const { out } = await run();
    rmSync(join(out, 'model.safetensors'));
    await expect(run({ out })).rejects.toThrow(/missing or damaged/);
    await expect(run({ out, training: { seed: 2 } })).rejects.toThrow(/another run/);
  });

  test('gets its model back on resuming, if only the checkpoint was written', async () => {
    const options = { out: newPath(), training: { validateEvery: 4 } };
    const { bytes } = await run({ ...options, abortAfter: 5 });
    rmSync(join(options.out, 'model.safetensors'));
    expect((await run({ ...options, abortAfter: 6 })).bytes.equals(bytes)).toBe(true);
  });

  test('takes one run at a time', async () => {
    const out = newPath();
    const failures = (await Promise.allSettled([run({ out }), run({ out })])).flatMap(
      ({ reason }) => reason?.message ?? [],
    );
    expect(failures).toEqual([expect.stringMatching(/Another run is writing/)]);
  });

  test('is free again after a start that failed', async () => {
    const out = newPath();
    await expect(run({ out, training: { maxLength: 1 } })).rejects.toThrow(/Every .* more than 1 tokens/);
    expect((await run({ out })).stopped).toBe('limit');
  });
});

test('process memory stays flat over thousands of steps of varying shapes', async () => {
  const model = randomModel();
  const examples = examplesOf(model.network, records);
  const stepper = await stepperFor(model, { dropout: 0.1 }, { threads: 2 });
  const resident = [];
  for (let step = 1; step <= 3000; step++) {
    const batch = examples.slice(step % 1000, (step % 1000) + 1 + (step % 13));
    await stepper.steps([{ batches: [batch], moment: { step, update: step, progress: 0, rate: 1e-3 } }]);
    resident.push(process.memoryUsage.rss() / 2 ** 20);
  }
  // Keeping each step's outputs would add 300 MB.
  expect(Math.max(...resident.slice(1500)) - Math.max(...resident.slice(0, 1500))).toBeLessThan(40);
});
