import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { HonyakuError } from '@honyaku/common';
import { streamLines } from '@honyaku/common/lines';
import { PassingFailure } from './attempts.js';
import { ManagedTranslator, type CallOptions } from './managed.js';

/** The command's own text may hold a key, so no message shows it. */
const LABEL = 'The translating command';
/** A shell's statuses for what it cannot run, or cannot find. */
const UNRUNNABLE = [126, 127];
/** Whatever some program takes for the end of a line, as Python's `splitlines` does. */
const LINE_ENDS = /[\n\v\f\r\x85\u2028\u2029]+/g;

async function run(command: string, cwd: string, lines: string[], signal: AbortSignal): Promise<string[]> {
  // In a process group of its own, a whole pipeline can be stopped. Windows has none.
  const detached = process.platform !== 'win32';
  const child = spawn(command, { shell: true, cwd, detached, stdio: ['pipe', 'pipe', 'inherit'] });
  function stop(): void {
    try {
      process.kill(detached ? -child.pid! : child.pid!, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  }
  async function read(): Promise<string[]> {
    const output: string[] = [];
    for await (const group of streamLines({ name: `${LABEL}'s output`, bytes: child.stdout })) {
      for (const line of group) output.push(line);
      if (output.length <= 2 * lines.length + 100) continue;
      throw new HonyakuError(
        'translator',
        `${LABEL} gave far more than ${lines.length} lines; it must give one for each.`,
      );
    }
    return output;
  }
  signal.addEventListener('abort', stop);
  // A command that stops reading is explained by its status, or by the lines that it lacks.
  child.stdin.on('error', () => {}).end(lines.map((line) => `${line.replace(LINE_ENDS, ' ')}\n`).join(''));
  const [output] = await Promise.all([read(), once(child, 'close')])
    .catch((error) => {
      stop();
      throw error;
    })
    .finally(() => signal.removeEventListener('abort', stop));
  const { exitCode, signalCode } = child;
  if (exitCode === 0) return output;
  if (UNRUNNABLE.includes(exitCode!))
    throw new HonyakuError('option', `${LABEL} cannot be run; check its name and mode.`);
  const ending = signalCode ?? `status ${exitCode}`;
  throw new PassingFailure(
    `${LABEL} ended with ${ending} after ${output.length} of ${lines.length} lines; check it, and try again.`,
  );
}

/** A shell command that reads lines and writes as many. It is started for each batch, in the folder `cwd`. */
export function commandTranslator(command: string, { cwd = '.', ...options }: CallOptions & { cwd?: string } = {}) {
  const folder = resolve(cwd);
  return new ManagedTranslator(
    {
      label: LABEL,
      identity: ['command', command, folder],
      send: (requests, signal) =>
        run(
          command,
          folder,
          requests.map(({ source }) => source),
          signal,
        ),
    },
    options,
  );
}
