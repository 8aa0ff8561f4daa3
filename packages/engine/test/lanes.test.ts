import { describe, expect, onTestFinished, test } from 'vitest';
import { hasWebGpu } from '../../../tools/test-support.js';
import { add, gather, hostScalar, Lanes, matMul, mul, sum } from '../src/index.js';

const vector = (...values) => ({ data: Float32Array.from(values), shape: [values.length], axes: ['length'] });

const executions = [{ threads: 2 }, { threads: 1 }, { eager: true }, ...(hasWebGpu() ? [{ device: 'webgpu' }] : [])];

describe.each(executions)('lanes with %j', (execution) => {
  function open() {
    const lanes = new Lanes(2, execution);
    onTestFinished(() => lanes.close());
    return lanes;
  }

  test('each keeps its own tensors from run to run, and returns the other outputs', async () => {
    const lanes = open();
    const tally = ({ total, values }) => ({ total: add(total, sum(values)), doubled: mul(values, 2) });
    for (const lane of [0, 1]) await lanes.store(lane, { total: hostScalar(100 * lane), values: vector(1, 2) });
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

  test.skipIf(execution.eager)('running out of memory is an error of its own, and the lane goes on', async () => {
    const lanes = open();
    const outer = ({ x }) => ({ y: sum(matMul(x, x, { transposeB: true })) });
    const run = async (rows) => {
      await lanes.hold(0, { x: { data: new Float32Array(rows).fill(1), shape: [rows, 1], axes: ['rows'] } });
      return (await lanes.run(0, 'outer', outer)).y.data[0];
    };
    await expect(run(execution.device ? 2e5 : 1e7)).rejects.toMatchObject({ code: 'memory' });
    expect(await run(3)).toBe(9);
  });

  // A GPU does not check indices.
  test.skipIf(execution.device)('a failed run rejects, and the lane goes on', async () => {
    const lanes = open();
    const lookUp = async (id) => {
      await lanes.hold(0, { table: vector(7, 8), ids: { data: Int32Array.of(id), shape: [1] } });
      return (await lanes.run(0, 'look up', ({ table, ids }) => ({ found: gather(table, ids) }))).found.data[0];
    };
    await expect(lookUp(9)).rejects.toThrow();
    expect(await lookUp(1)).toBe(8);
  });
});

describe.each([{ threads: 1 }, { threads: 2 }])('many runs in one call with %j', (execution) => {
  const collect = ({ total, values, factor }) => ({ total: add(total, mul(sum(values), factor)), seen: sum(values) });
  const spend = ({ total, bank, rate }) => ({ bank: add(mul(bank, rate), total), total: mul(total, 0), spent: total });
  const stages = (...lists) => [
    { fn: collect, runs: lists.map((list) => ({ values: vector(...list) })) },
    { fn: spend, runs: [{ rate: hostScalar(2) }, { rate: hostScalar(3) }] },
  ];

  test('give what the runs give one by one, at any lengths and counts, unless they are refused', async () => {
    const lanes = new Lanes(2, execution);
    onTestFinished(() => lanes.close());
    await lanes.store(0, { total: hostScalar(0), bank: hostScalar(1), factor: hostScalar(10) });
    const bank = async () => (await lanes.read(0, ['bank'])).bank.data[0];

    const [collected, spent] = await lanes.repeat(0, stages([1], [2, 3], [4, 5, 6], [7]), 2);
    expect(collected).toEqual([1, 5, 15, 7].map((seen) => ({ seen: hostScalar(seen) })));
    expect(spent).toEqual([60, 220].map((spent) => ({ spent: hostScalar(spent) })));
    expect(await bank()).toBe((1 * 2 + 60) * 3 + 220);

    await lanes.repeat(0, stages([1, 1], [3]), 2, () => false);
    await lanes.repeat(0, stages([1, 1], [3]), 2);
    expect(await bank()).toBe((406 * 2 + 20) * 3 + 30);
  });
});
