import { once } from 'node:events';
import type { TextInput } from '@honyaku/common/lines';

export const STANDARD_INPUT = 'standard input';

/** A file, or standard input for `-`. */
export const inputAt = (path: string): TextInput =>
  path === '-' ? { name: STANDARD_INPUT, bytes: process.stdin } : path;

/** Waits for a slow reader, so that results do not pile up in memory. */
export async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}
