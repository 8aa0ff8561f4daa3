import { describe, expect, onTestFinished, test } from 'vitest';
import { add, gather, hostScalar, Lanes, mul, sum } from '../src/index.js';

const vector = (...values) => ({ data: Float32Array.from(values), shape: [values.length], axes: ['length'] });

describe.each([{ threads: 2 }, { threads: 1 }, { eager: true }])('lanes with %j', (execution) => {
  function open() {
    const lanes = new Lanes(2, execution);
    onTestFinished(() => lanes.close());
    return lanes;
  }

  test('each keeps its own tensors from run to run, and returns the other outputs', async () => {
    const lanes = open();
    const tally = ({ total, values }) => ({ total: add(total, sum(values)), doubled: mul(values, 2) });
    for (const lane of [0, 1]) await lanes.hold(lane, { total: hostScalar(100 * lane), values: vector(1, 2) });
    await Promise.all([0, 1].map((lane) => lanes.run(lane, 'tally', tally)));
    await lanes.hold(1, { values: vector(1, 2, 3) });
    expect(await lanes.run(1, 'tally', tally)).toEqual({ doubled: { data: Float32Array.of(2, 4, 6), shape: [3] } });
    const totalIn = async (lane) => (await lanes.read(lane, ['total'])).total.data[0];
    expect([await totalIn(0), await totalIn(1), await totalIn(1)]).toEqual([3, 109, 109]);
  });

  test('another function under the same name replaces the first', async () => {
    const lanes = open();
    await lanes.hold(0, { x: hostScalar(3) });
    const times = async (factor) => (await lanes.run(0, 'scale', ({ x }) => ({ y: mul(x, factor) }))).y.data[0];
    expect([await times(2), await times(5)]).toEqual([6, 15]);
  });

  test('a failed run rejects, and the lane goes on', async () => {
    const lanes = open();
    const lookUp = async (id) => {
      await lanes.hold(0, { table: vector(7, 8), ids: { data: Int32Array.of(id), shape: [1] } });
      return (await lanes.run(0, 'look up', ({ table, ids }) => ({ found: gather(table, ids) }))).found.data[0];
    };
    await expect(lookUp(9)).rejects.toThrow();
    expect(await lookUp(1)).toBe(8);
  });
});
