import { describe, expect, test } from 'vitest';
import { cast, constant, createProgram, gatherColumns, indexAlong, linear, linearInt8 } from '../src/index.js';
import { mul, quantise, runOnce, split, topK } from '../src/index.js';
import { inputMaker } from './cases.js';

const make = inputMaker({ rows: 9 });
const rowsOf = ({ data, shape: [rows, width] }) =>
  Array.from({ length: rows }, (_, row) => [...data.subarray(row * width, (row + 1) * width)]);

describe.each([{ eager: true }, { threads: 2 }])('%j', (execution) => {
  test('topK and gatherColumns agree with sorting and indexing', async () => {
    const inputs = { x: make.normal('rows', 50), ids: make.ids(50, 4) };
    const found = await runOnce(({ x, ids }) => ({ ...topK(x, 3), some: gatherColumns(x, ids) }), inputs, execution);
    rowsOf(inputs.x).forEach((row, index) => {
      const best = row.toSorted((a, b) => b - a).slice(0, 3);
      expect(rowsOf(found.values)[index]).toEqual(best);
      expect(rowsOf(found.indices)[index]).toEqual(best.map((value) => row.indexOf(value)));
      expect(rowsOf(found.some)[index]).toEqual([...inputs.ids.data].map((id) => row[id]));
    });
  });

  test('split cuts the first axis into equal parts', async () => {
    const x = make.normal(6, 2);
    const parts = await runOnce(({ x }) => ({ ...split(x, 3) }), { x }, execution);
    expect(Object.values(parts).map(rowsOf)).toEqual([0, 2, 4].map((row) => rowsOf(x).slice(row, row + 2)));
  });

  test('indexAlong counts along an axis that varies, and cast drops fractions', async () => {
    const halves = ({ x }) => ({ y: cast(mul(indexAlong(x, 0), 0.5), 'int32') });
    const { y } = await runOnce(halves, { x: make.normal('rows', 2) }, execution);
    expect(y).toMatchObject({ data: Int32Array.of(0, 0, 1, 1, 2, 2, 3, 3, 4), shape: [9, 1] });
  });

  test.each([false, true])('int8 is near float32, and the same whatever is beside a row (%s)', async (nonNegative) => {
    const [weight, bias] = [make.normal(40, 64), make.normal(40)];
    const x = make[nonNegative ? 'positive' : 'normal']('rows', 64);
    // Rows of very different sizes, a row of zeros, and the largest products that there can be.
    x.data.forEach((value, index) => (x.data[index] = value * 10 ** ((index >> 6) - 4)));
    x.data.fill(0, 0, 64).fill(1, 64, 128);
    weight.data.fill(3, 0, 64).fill(0, 64, 128);
    const matrix = quantise(weight);
    const program = createProgram(
      ({ x }) => ({
        rounded: linearInt8(x, matrix, constant(bias), nonNegative),
        exact: linear(x, constant(weight), constant(bias)),
      }),
      execution,
    );
    const { rounded, exact } = await program.run({ x });
    for (const [index, row] of rowsOf(rounded).entries()) {
      const expected = rowsOf(exact)[index];
      expect(Math.hypot(...row.map((value, i) => value - expected[i])) / Math.hypot(...expected)).toBeLessThan(0.03);
      const alone = { ...x, data: x.data.slice(index * 64, (index + 1) * 64), shape: [1, 64] };
      expect([...(await program.run({ x: alone })).rounded.data]).toEqual(row);
    }
    await program.dispose();
  });
});

test('int8 never overflows: compiled, it gives the exact sums of the eager path, even for the largest rows', async () => {
  const matrix = quantise(make.normal(200, 1000));
  const x = { data: new Float32Array(9 * 1000).fill(1), shape: [9, 1000] };
  const run = (execution) => runOnce(({ x }) => ({ y: linearInt8(x, matrix, undefined, true) }), { x }, execution);
  const [compiled, eager] = [await run({}), await run({ eager: true })];
  expect([...compiled.y.data]).toEqual([...eager.y.data].map((value) => expect.closeTo(value, 3)));
});

test('int8 is refused on another device', async () => {
  const matrix = quantise(make.normal(4, 4));
  const run = runOnce(({ x }) => ({ y: linearInt8(x, matrix) }), { x: make.normal(1, 4) }, { device: 'webgpu' });
  await expect(run).rejects.toThrow(/webgpu cannot run int8/);
});
