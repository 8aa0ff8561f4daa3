import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { Random } from '@honyaku/common';
import { beforeAll, expect, test, vi } from 'vitest';
import { corpus, expectOneLine, expectSuccess, honyaku, inFolder, set, shell, small, start } from './support.js';

const command = (out, ...more) => [
  ...['train', ...corpus, ...small, '--out', out, '--max-steps', '120'],
  ...set('training.dropout=0.1', 'training.validateEvery=40'),
  ...more,
];
const modelIn = (out) => readFileSync(inFolder(out, 'model.safetensors'));
const metricsIn = (out) =>
  existsSync(inFolder(out, 'metrics.jsonl')) ? readFileSync(inFolder(out, 'metrics.jsonl'), 'utf8') : '';
const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 2 });

beforeAll(() => void expectSuccess(honyaku(command('whole'))));

test('a run killed again and again ends with the same bytes, and the same metrics', async () => {
  const random = new Random(1);
  // With a checkpoint after every step, many kills land in the middle of a write.
  const args = command('killed', ...set('training.checkpointSeconds=0'));
  const moments = [
    '"start"',
    '"step":5,',
    '"step":40,',
    '"validation","step":40',
    '"step":77,',
    '"validation","step":120',
    '"finish"',
  ];
  for (const moment of [undefined, ...moments]) {
    const { child, ended } = start(args);
    await until(() => (moment ? metricsIn('killed').includes(moment) : existsSync(inFolder('killed'))));
    await setTimeout(random.below(15));
    child.kill('SIGKILL');
    await ended;
  }
  expectSuccess(honyaku(args));
  expect(modelIn('killed').equals(modelIn('whole'))).toBe(true);
  const losses = (out) =>
    metricsIn(out)
      .trim()
      .split('\n')
      .flatMap((line) => JSON.parse(line).losses ?? []);
  expect(losses('killed')).toEqual(losses('whole'));
  // Each sitting has an event file of its own.
  const filesIn = (out) => readdirSync(inFolder(out), { recursive: true }).filter((name) => !name.includes('tfevents'));
  expect(filesIn('killed').sort()).toEqual(filesIn('whole').sort());
});

test('Ctrl-C leaves a usable model, a full disk harms no checkpoint, and the run still ends the same', async () => {
  const { child, output, ended } = start(command('stopped'));
  await until(() => metricsIn('stopped').includes('"step":5,'));
  // Twice, as it comes through npx.
  child.kill('SIGINT');
  await setTimeout(1);
  child.kill('SIGINT');
  expect(await ended).toBe(130);
  expect(output.stderr).toMatch(/Run the same command to go on/);
  expect(expectSuccess(honyaku(['translate', 'stopped'], 'はい。\n')).stdout).toMatch(/^.+\n$/);

  const checkpoint = () => readFileSync(inFolder('stopped/training/checkpoint.safetensors'));
  const before = checkpoint();
  // A limit on file size fails a write half-way, as a full disk does.
  const full = shell(`ulimit -f ${Math.floor(before.length / 1024) - 8}; honyaku "$@"`, command('stopped'));
  expect([full.status, full.stderr.trim().split('\n').at(-1)]).toEqual([
    1,
    expect.stringMatching(/^honyaku: Cannot write .*checkpoint/),
  ]);
  expect(checkpoint().equals(before)).toBe(true);

  expectSuccess(honyaku(command('stopped')));
  expect(modelIn('stopped').equals(modelIn('whole'))).toBe(true);
});

test('two runs cannot write one folder', async () => {
  const args = command('shared', '--max-steps', '100000');
  const { child, ended } = start(args);
  await until(() => metricsIn('shared').includes('"start"'));
  const second = honyaku(args);
  child.kill('SIGTERM');
  expectOneLine(second, /Another run is writing to shared/);
  expect(await ended).toBe(143);
});
