import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hasWebGpu, placementIn } from '../../../tools/test-support.js';
import * as engine from '../src/index.js';
import { cases, inputMaker, withGradients } from './cases.js';

const { chooseDevice, createProgram, download, mul, release, runOnce, upload } = engine;
const x = { data: Float32Array.of(1, 2, 3), shape: [3], axes: ['length'] };
const double = ({ x }) => ({ y: mul(x, 2) });

test.each([
  ['cuda', /cuda cannot be used .*ONNXRUNTIME_NODE_INSTALL=cuda12/],
  ['tfjs-gpu', /tfjs-gpu cannot be used .*npm install @tensorflow\/tfjs-node-gpu/],
])('a missing %s is an error that says what to install, never a run on the CPU', async (device, message) => {
  await expect(runOnce(double, { x }, { device })).rejects.toThrow(message);
  await expect(chooseDevice(device)).rejects.toThrow(message);
});

test('an unknown device, or one that cannot run eagerly, is refused', () => {
  expect(() => createProgram(double, { device: 'tpu' })).toThrow('no device "tpu"');
  expect(() => createProgram(double, { device: 'webgpu', eager: true })).toThrow('cannot run eagerly');
});

describe.runIf(hasWebGpu())('WebGPU on a software renderer', () => {
  const device = 'webgpu';

  test.each(cases)("$name gives the CPU's values and gradients, and does not fall back", async ({ inputs, fn }) => {
    const profile = mkdtempSync(join(tmpdir(), 'honyaku-profile-'));
    onTestFinished(() => rmSync(profile, { recursive: true }));
    const values = inputs(inputMaker({ width: 6, vocabulary: 9, rows: 7, batch: 2, length: 3 }));
    const found = await runOnce(withGradients(fn), values, { device, profile });
    expect(engine.relativeDifference(found, await runOnce(withGradients(fn), values))).toBeLessThan(1e-4);
    const { onDevice, fallbacks } = placementIn(profile);
    expect([onDevice > 0, fallbacks]).toEqual([true, []]);
  });

  test('a kept output stays on the device, feeds another run, and outlives its program', async () => {
    const program = createProgram(
      ({ x }) => ({ x: mul(x, 2), total: engine.sum(x) }),
      { device },
      (name) => name === 'x',
    );
    const first = await upload({ x }, { device });
    const second = await program.run(first);
    const third = await program.run(second);
    await program.dispose();
    expect(['data' in third.x, third.total.data[0]]).toEqual([false, 12]);
    expect((await download(third)).x.data).toEqual(Float32Array.of(4, 8, 12));
    release([first.x, second.x, third.x]);
  });

  test('it serves when asked for, and auto passes it over', async () => {
    expect((await chooseDevice(device)).device).toBe(device);
    expect((await chooseDevice('auto', [device])).device).toBe('cpu');
  });

  test('with no driver it is an error that says what to install', async () => {
    onTestFinished(() => void hasWebGpu());
    process.env.VK_ICD_FILENAMES = '/nonexistent.json';
    await expect(chooseDevice(device)).rejects.toThrow(/finds no adapter.*libvulkan1/);
  });
});
