import { readdirSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { askOracle, hasPython } from '../../../tools/test-support.js';
import { EventFiles } from '../src/run/tensorboard.js';
import { newPath, pluginOf, run } from './support.js';

const crashAt = (last) => ({
  onEvent({ type, step }) {
    if (type === 'step' && step === last) throw new Error('crash');
  },
});

test('deleting the event files does not end a run', () => {
  const folder = newPath();
  const files = new EventFiles(folder);
  files.write({ type: 'start', step: 0 });
  rmSync(folder, { recursive: true });
  files.write({ type: 'step', step: 5, losses: { translation: 1 }, rate: 1, gradientNorm: 1, tokensPerSecond: 1 });
  expect(readFileSync(join(folder, readdirSync(folder)[0]), 'latin1')).toMatch(/brain.Event:2[^]*loss\/translation/);
});

test.runIf(hasPython())('TensorBoard reads each step once, after crashes and a torn record', async () => {
  const out = newPath();
  const folder = join(out, 'tensorboard');
  const techniques = [pluginOf('measuring', { measure: async () => ({ 精度: 0.25 }) })];
  const given = { out, techniques, training: { maxSteps: 8, validateEvery: 4 } };

  // Another run, which leaves no checkpoint and so gives way.
  await expect(run({ out, training: { seed: 2, validateEvery: 4 }, context: crashAt(2) })).rejects.toThrow('crash');
  await expect(run({ ...given, context: crashAt(7) })).rejects.toThrow('crash');
  const [torn, ...others] = readdirSync(folder).map((name) => join(folder, name));
  expect(others).toEqual([]);
  truncateSync(torn, statSync(torn).size - 9);
  expect((await run(given)).ofType('start')).toMatchObject([{ step: 4 }]);

  const events = readFileSync(join(out, 'metrics.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
  const curve = (type, figure) =>
    events.filter((event) => event.type === type).map((event) => [event.step, Math.fround(figure(event))]);
  expect(curve('step', () => 0).map(([step]) => step)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  expect(askOracle('tensorboard_scalars.py', folder)).toEqual({
    'loss/translation': curve('step', ({ losses }) => losses.translation),
    'training/rate': curve('step', ({ rate }) => rate),
    'training/gradientNorm': curve('step', ({ gradientNorm }) => gradientNorm),
    'training/tokensPerSecond': curve('step', ({ tokensPerSecond }) => tokensPerSecond),
    'dev/loss': curve('validation', ({ loss }) => loss),
    'dev/bleu': curve('validation', ({ bleu }) => bleu),
    'dev/精度': curve('validation', () => 0.25),
  });
});
