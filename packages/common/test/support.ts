import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';

/** Matches a one-line `HonyakuError`, for `toThrow`. */
export const failure = (code: string, message: RegExp) =>
  expect.objectContaining({
    name: 'HonyakuError',
    code,
    message: expect.toSatisfy((text: string) => message.test(text) && !text.includes('\n'), `one line like ${message}`),
  });

/** Writes a file that lasts as long as the running test, and gives its path. */
export function scratchFile(name: string, content: string | Uint8Array): string {
  const folder = mkdtempSync(join(tmpdir(), 'honyaku-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
