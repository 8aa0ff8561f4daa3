import { mkdirSync } from 'node:fs';
import { HonyakuError } from '@honyaku/common';
import { Lanes, log, mul, relativeDifference, sum } from '@honyaku/engine';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { hasWebGpu, placementIn } from '../../../tools/test-support.js';
import { loadModel } from '../src/index.js';
import { examplesOf, newPath, pluginOf, randomModel, records, run, stepperFor } from './support.js';

const model = randomModel();
const batches = [records.slice(0, 9), records.slice(9, 14)].map((pairs) => examplesOf(model.network, pairs));
const when = { step: 1, progress: 0 };
const lossesIn = ({ ofType }) => ofType('step').map(({ losses }) => losses.translation);

/** Its loss is not finite at one step of eight. */
const failingAt = (step) =>
  pluginOf('fail', {
    losses: {
      fail: {
        sum: (forward) => log(sum(mul(forward.pass('encode').states, forward.pass('encode').states))),
        count: () => 1,
        weight: (progress) => (Math.ceil(progress * 8) === step ? NaN : 0),
      },
    },
  });

const late = pluginOf('late', {
  losses: { late: { sum: (f) => f.crossEntropy('decode'), count: () => 9, from: 0.6 } },
});

describe('several steps in one call, as on CUDA', () => {
  const given = { techniques: [failingAt(3), late], training: { dropout: 0, accumulate: 2, validateEvery: 7 } };

  test('train as single steps do, across a skipped step, a new phase and a validation', async () => {
    const repeat = vi.spyOn(Lanes.prototype, 'repeat');
    onTestFinished(() => repeat.mockRestore());
    const [single, grouped] = [await run(given), await run({ ...given, context: { stepsInCall: 8 } })];
    expect(Math.max(...repeat.mock.calls.map(([, , rounds]) => rounds))).toBeGreaterThan(1);
    expect(grouped.notices).toEqual(['Skipped step 3: its loss or gradient is not finite.']);
    expect(grouped.ofType('validation').map(({ step }) => step)).toEqual([7, 8]);
    expect(lossesIn(grouped)).toEqual(lossesIn(single).map((loss) => expect.closeTo(loss, 4)));
  });

  test('give the same bytes however the steps are grouped, and stop for visits', async () => {
    const seen = [];
    const visits = { steps: [2, 5], visit: ({ step }) => void seen.push(step) };
    const [few, many] = [
      await run({ context: { stepsInCall: 2 } }),
      await run({ context: { stepsInCall: 8, visits } }),
    ];
    expect([many.bytes.equals(few.bytes), seen]).toEqual([true, [2, 5]]);
  });
});

describe('out of memory', () => {
  /** A device that holds only so many sentences. */
  function holdAtMost(sentences) {
    const { hold } = Lanes.prototype;
    const spy = vi.spyOn(Lanes.prototype, 'hold').mockImplementation(function (lane, tensors) {
      if (tensors['encode/mask']?.shape[0] > sentences()) return Promise.reject(new HonyakuError('memory', 'full'));
      return hold.call(this, lane, tensors);
    });
    onTestFinished(() => spy.mockRestore());
  }

  test('batches are cut until they fit, with the same gradients, and advice', async () => {
    const expected = await (await stepperFor(model, {}, { threads: 1 })).gradients(batches, when);
    holdAtMost(() => 2);
    const notices = [];
    const stepper = await stepperFor(model, {}, { threads: 1, onEvent: ({ message }) => notices.push(message) });
    expect(relativeDifference((await stepper.gradients(batches, when)).gradients, expected.gradients)).toBeLessThan(
      1e-5,
    );
    expect(notices.at(-1)).toMatch(/4 pieces.*training.batchTokens.*training.accumulate/);
  });

  test('a device too full for anything more still gives a checkpoint', async () => {
    let room = Infinity;
    holdAtMost(() => room);
    const out = newPath();
    await run({ out, abortAfter: 2, context: { visits: { steps: [2], visit: () => void (room = 0) } } });
    room = Infinity;
    expect((await run({ out })).ofType('start')[0].step).toBe(2);
  });

  test('when nothing fits the run stops, and the same call resumes from its checkpoint', async () => {
    let room = Infinity;
    holdAtMost(() => room);
    const given = { out: newPath(), training: { validateEvery: 3 } };
    const visits = { steps: [4], visit: () => void (room = 0) };
    await expect(run({ ...given, context: { visits } })).rejects.toThrow('even on one sentence at a time');
    room = Infinity;
    const resumed = await run(given);
    expect(resumed.ofType('start')[0].step).toBe(3);
    expect(resumed.bytes.equals((await run({ training: given.training })).bytes)).toBe(true);
  });
});

test.each([{}, { stepsInCall: 4 }])('frozen parts stay as they are, and the rest learns, with %j', async (context) => {
  const stepper = await stepperFor(model, { freeze: ['encoder', 'embeddings'] }, { threads: 1, ...context });
  await stepper.steps([{ batches, moment: { ...when, update: 1, rate: 1e-2 } }]);
  for (const [name, { data }] of Object.entries(await stepper.weights())) {
    expect(
      data.every((value, i) => value === model.weights[name].data[i]),
      name,
    ).toBe(!name.startsWith('decoder'));
  }
});

describe.runIf(hasWebGpu())('WebGPU on a software renderer', () => {
  test("gives the CPU's gradients, dropout included, and steps with no node on the CPU and no tensor fetched", async () => {
    const profile = newPath();
    mkdirSync(profile);
    const options = { optimizer: 'muon', dropout: 0.1, attentionDropout: 0.1 };
    // With one lane, the CPU draws the same masks.
    const [cpu, gpu] = [
      await stepperFor(model, options, { stepsInCall: 2 }),
      await stepperFor(model, options, { device: 'webgpu', profile }),
    ];
    const read = vi.spyOn(Lanes.prototype, 'read');
    onTestFinished(() => read.mockRestore());
    const steps = [1, 2, 3].map((step) => ({ batches, moment: { step, update: step, progress: 0, rate: 1e-3 } }));
    const [expected, found] = [await cpu.steps(steps), await gpu.steps(steps)];
    expect(read).not.toHaveBeenCalled();
    expect(found.map(({ losses }) => losses.translation)).toEqual(
      expected.map(({ losses }) => expect.closeTo(losses.translation, 4)),
    );

    await gpu.load(await cpu.learner());
    const [{ gradients }, onGpu] = [await cpu.gradients(batches, when), await gpu.gradients(batches, when)];
    expect(relativeDifference(onGpu.gradients, gradients)).toBeLessThan(1e-4);
    await gpu.close();
    expect(placementIn(profile)).toEqual({ onDevice: expect.toSatisfy((nodes) => nodes > 1000), fallbacks: [] });
  });

  test('a run goes from the CPU to WebGPU and back, with a new phase there, and ends where it would have on the CPU', async () => {
    const given = { techniques: [late], training: { dropout: 0, maxSteps: 5 } };
    const out = newPath();
    await run({ ...given, out, abortAfter: 2 });
    const middle = await run({ ...given, out, abortAfter: 4, context: { device: 'webgpu' } });
    expect(middle.ofType('start')[0]).toMatchObject({ step: 2, device: 'webgpu' });
    await run({ ...given, out });
    const [moved, stayed] = await Promise.all([out, (await run(given)).out].map((folder) => loadModel(folder, given)));
    expect(relativeDifference(moved.weights, stayed.weights)).toBeLessThan(1e-2);
  });
});
