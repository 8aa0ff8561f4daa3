import * as tf from '@tensorflow/tfjs-core';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { describe, expect, test } from 'vitest';
import * as engine from '../src/index.js';

const { mul, runOnce, sum } = engine;
const x = { data: Float32Array.of(1, 2, 3, 4, 5, 6), shape: [2, 3], axes: ['rows'] };

describe('compiling', () => {
  test('refuses any other tfjs op by name', async () => {
    await expect(runOnce(({ x }) => ({ y: tf.sin(x) }), { x })).rejects.toThrow('The tfjs op Sin cannot be compiled');
  });

  test('refuses to read a tensor, which the eager path allows', async () => {
    const seen: number[] = [];
    const peek = ({ x }: engine.Tensors) => (seen.push(...x.dataSync()), { x });
    await expect(runOnce(peek, { x })).rejects.toThrow('--eager');
    await runOnce(peek, { x }, { eager: true });
    expect(seen).toEqual([1, 2, 3, 4, 5, 6]);
  });

  test.each([
    ['a factor', ({ x }) => ({ y: mul(x, 1 / x.shape[0]) })],
    ['a shape', ({ x }) => ({ y: engine.reshape(x, [x.shape[0] * 3]) })],
  ])('refuses a varying length written into %s', async (_, fn) => {
    await expect(runOnce(fn as engine.TensorFunction, { x })).rejects.toThrow('length of an axis that varies');
  });

  test('gives a model that plain ONNX Runtime runs', async () => {
    const session = await InferenceSession.create(engine.toOnnx(({ x }) => ({ x: sum(x, 1) }), { x }));
    const outputs = await session.run({ x: new Tensor(Float32Array.of(1, 1, 5), [1, 3]) });
    expect(outputs['output:x'].data).toEqual(Float32Array.of(7));
  });
});

describe.each([{ eager: true }, { eager: false }])('eager: $eager', (execution) => {
  test('an unused or stopped variable gets zeros, and no tensor leaks', async () => {
    const before = tf.engine().state.numTensors;
    const gradients = ({ a, b, c }: engine.Tensors) =>
      engine.valueAndGradients(() => ({ loss: sum(mul(a, engine.stopGradient(b))) }), { a, b, c }).gradients;
    const { a, b, c } = await runOnce(gradients, { a: x, b: x, c: x }, execution);
    expect([a.data, b.data, c.data]).toEqual([x.data, new Float32Array(6), new Float32Array(6)]);
    expect(tf.engine().state.numTensors).toBe(before);
  });

  test('the checker catches a wrong gradient', async () => {
    const wrong = ({ x }: engine.Tensors) =>
      engine.withGradient(
        [x],
        () => ({ value: engine.square(x), saved: [x] }),
        (dy, [x]) => [mul(dy, mul(x, 2.1))],
      );
    await expect(engine.checkGradients(wrong, { x }, execution)).rejects.toThrow('The gradient of x');
  });

  test('dropout keeps the mean, and its masks are unrelated across seeds and sites', async () => {
    const ones = { data: new Float32Array(500 * 128).fill(1), shape: [500, 128], axes: ['rows'] };
    const drop = ({ x, seed }: engine.Tensors) => ({
      a: engine.dropout(x, 0.25, seed, 'a'),
      b: engine.dropout(x, 0.25, seed, 'b'),
    });
    const masks = (seed: number) =>
      runOnce(drop, { x: ones, seed: { data: Int32Array.of(seed), shape: [] } }, execution);
    const [first, again, other] = [await masks(2 ** 31 - 1), await masks(2 ** 31 - 1), await masks(1)];
    const meanProduct = (a, b) => a.data.reduce((total, value, i) => total + value * b.data[i], 0) / a.data.length;
    expect(again.a.data).toEqual(first.a.data);
    expect(meanProduct(first.a, first.a)).toBeCloseTo(1 / 0.75, 1);
    for (const unrelated of [ones, first.b, other.a]) expect(meanProduct(first.a, unrelated)).toBeCloseTo(1, 1);
  });

  test('a fully masked row of scores gives finite weights', async () => {
    const { y } = await runOnce(({ x }) => ({ y: engine.softmax(engine.add(x, -1e9)) }), { x }, execution);
    for (const weight of y.data) expect(weight).toBeCloseTo(1 / 3);
  });
});
