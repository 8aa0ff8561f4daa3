import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { generateDialogues } from '@honyaku/corpus';
import { afterAll, expect } from 'vitest';
import { honyakuBin as bin } from '../../../tools/test-support.js';

// These tests run the built command, in a folder of their own.
export const folder = mkdtempSync(join(tmpdir(), 'honyaku-command-'));
afterAll(() => rmSync(folder, { recursive: true }));
export const inFolder = (...path) => join(folder, ...path);
const options = { cwd: folder, env: { ...process.env, HONYAKU_CACHE: inFolder('cache') }, encoding: 'utf8' };

export function write(name, content) {
  mkdirSync(dirname(inFolder(name)), { recursive: true });
  writeFileSync(inFolder(name), content);
  return name;
}

export const records = generateDialogues({ dialogues: 100, seed: 1 });
export const linesOf = (side) => records.map((record) => `${record[side]}\n`).join('');
write('train.ja', linesOf('source'));
write('train.en', linesOf('target'));

export const corpus = ['--source', 'train.ja', '--target', 'train.en'];
export const set = (...settings) => settings.flatMap((setting) => ['--set', setting]);
export const small = [
  ...set('model={ width: 16, heads: 2, feedForward: 32, encoderLayers: 1, decoderLayers: 1 }'),
  ...['--batch-tokens', '256', '--threads', '1'],
];

export const honyaku = (args, input) => spawnSync(process.execPath, [bin, ...args], { ...options, input });

/** Runs a shell script in which `honyaku` is the command, and `$@` the arguments. */
export const shell = (script, args = []) =>
  spawnSync('bash', ['-c', `honyaku() { "${process.execPath}" "${bin}" "$@"; }; ${script}`, 'bash', ...args], options);

/** `launcher` is a command that starts it in turn. */
export function start(args, launcher = []) {
  const [program, ...rest] = [...launcher, process.execPath, bin, ...args];
  const child = spawn(program, rest, options);
  const output = { stdout: '', stderr: '' };
  for (const name in output) child[name].on('data', (data) => (output[name] += data));
  return { child, output, ended: once(child, 'close').then(([status]) => status) };
}

export function expectSuccess(result) {
  expect(result.status, result.stderr).toBe(0);
  return result;
}

export function expectOneLine({ status, stderr, stdout }, message) {
  expect(stderr).toMatch(message);
  expect(stderr).toMatch(/^honyaku: [^\n]+\n$/);
  expect([status, stdout]).toEqual([1, '']);
}
