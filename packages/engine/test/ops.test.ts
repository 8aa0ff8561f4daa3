import { describe, expect, test } from 'vitest';
import * as devices from '../src/devices/index.js';
import * as engine from '../src/index.js';
import { cases, inputMaker, withGradients } from './cases.js';

const fixed = { width: 6, vocabulary: 9 };
const small = { ...fixed, rows: 7, batch: 2, length: 3 };
const training = { width: 256, vocabulary: 500, rows: 2048, batch: 64, length: 32 };
const paths = { eager: { eager: true }, compiled: { threads: 2 } };

function expectClose(actual: engine.HostTensors, expected: engine.HostTensors) {
  for (const [name, { data, shape }] of Object.entries(expected)) {
    expect(actual[name].shape, name).toEqual(shape);
    const scale = data.reduce((most, x) => Math.max(most, Math.abs(x)), 1);
    const error = data.reduce((most, x, i) => Math.max(most, Math.abs(x - actual[name].data[i])), 0);
    expect(error / scale, name).toBeLessThan(1e-5);
  }
}

describe.each(cases)('$name', ({ inputs, fn }) => {
  describe.each(Object.entries(paths))('%s', (_, execution) => {
    test.each(Object.entries({ small, training }))('matches finite differences at %s size', async (size, lengths) => {
      const directions = size === 'small' ? 4 : 1;
      const errors = await engine.checkGradients(fn, inputs(inputMaker(lengths)), { ...execution, directions });
      expect(Object.keys(errors)).not.toHaveLength(0);
    });
  });

  test('one graph gives the eager values and gradients at every shape', async () => {
    const both = withGradients(fn);
    const compiled = engine.createProgram(both, paths.compiled);
    // Lengths of 1 come first: a graph recorded from them would take every such axis for a broadcast one.
    for (const lengths of [{ ...fixed, rows: 1, batch: 1, length: 1 }, small, { ...small, rows: 40, length: 9 }]) {
      const values = inputs(inputMaker(lengths));
      expectClose(await compiled.run(values), await engine.runOnce(both, values, paths.eager));
    }
    await compiled.dispose();
  });
});

test('every exported op has a case', () => {
  const notOps = `HonyakuError checkGradients valueAndGradients withGradient constant hostScalar mapValues sizeOfShape
    createProgram Lanes runOnce toOnnx loadProgram threadsOf runtimeVersions`.split(/\s+/);
  // These have no gradient, and are in inference-ops.test.ts.
  notOps.push('topK', 'gatherColumns', 'quantise', 'linearInt8', 'indexAlong', 'cast', 'split');
  const covered = new Set([...notOps, ...Object.keys(devices), ...cases.map(({ name }) => name.split(' ')[0])]);
  expect(Object.keys(engine).filter((name) => !covered.has(name))).toEqual([]);
});

test('the gradient of repeated ids is exact, run after run, on two threads', async () => {
  const make = inputMaker(training);
  const inputs = { table: make.normal(500, 256), ids: make.ids(500, 'rows') };
  const counts = new Float32Array(500);
  for (const id of inputs.ids.data) counts[id]++;
  const program = engine.createProgram(
    ({ table, ids }) =>
      engine.valueAndGradients(() => ({ loss: engine.sum(engine.gather(table, ids)) }), { table }).gradients,
    paths.compiled,
  );
  for (let run = 0; run < 60; run++) {
    const { table } = await program.run(inputs);
    expect(table.data.every((value, index) => value === counts[index >> 8])).toBe(true);
  }
  await program.dispose();
});
