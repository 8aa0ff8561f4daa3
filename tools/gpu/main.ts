import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Preset } from '@honyaku/core-transformer';
import { checkDevice, GPUS, type Device } from '@honyaku/engine';
import { agreementChecks } from './agreement.js';
import { race } from './race.js';

const text = (value: string) => ({ type: 'string', default: value }) as const;
const options = {
  preset: text('base'),
  steps: text('600'),
  'batch-tokens': text('8192'),
  here: { type: 'boolean' } as const,
};
const { values, positionals } = parseArgs({ options, allowPositionals: true });

async function checkOne(device: Device): Promise<boolean> {
  const folder = mkdtempSync(join(tmpdir(), 'honyaku-gpu-check-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  let passed = true;
  for await (const { name, ok, found } of agreementChecks(device, folder)) {
    console.log(`${ok ? 'ok    ' : 'FAILED'} ${device}: ${name}: ${found}`);
    passed &&= ok;
  }
  const size = {
    preset: values.preset as Preset,
    steps: Number(values.steps),
    batchTokens: Number(values['batch-tokens']),
  };
  if (size.steps > 0) await race(device, size, folder);
  return passed;
}

/** Each device gets a process, so that it has the whole card, and a crash spares the rest. */
async function checkEach(devices: Device[]): Promise<boolean> {
  const results: boolean[] = [];
  for (const device of devices) {
    const problem = await checkDevice(device).then(
      () => undefined,
      (error: Error) => error.message,
    );
    if (problem) console.log(problem);
    if (problem?.includes('cannot be used')) continue;
    const flags = Object.entries(values).map(([name, value]) => `--${name}=${value}`);
    results.push(
      spawnSync(process.execPath, [...process.execArgv, process.argv[1], device, '--here', ...flags], {
        stdio: 'inherit',
      }).status === 0,
    );
  }
  if (results.length === 0) console.log('No GPU device is available.');
  return results.length > 0 && results.every(Boolean);
}

const devices = (positionals.length > 0 ? positionals : GPUS) as Device[];
process.exitCode = (await (values.here ? checkOne(devices[0]) : checkEach(devices))) ? 0 : 1;
