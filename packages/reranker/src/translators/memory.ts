import { hash } from 'node:crypto';
import { appendFile, mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { onFile } from '@honyaku/common';
import { streamLines } from '@honyaku/common/lines';
import type { Translation, TranslationRequest } from '@honyaku/corpus';

const digest = (value: unknown) => hash('sha256', JSON.stringify(value)).slice(0, 32);

/** So that a file which was cut inside a character is still text. */
const asAscii = (json: string) =>
  json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

export const keyOf = ({ source, tags = {}, direction, context }: TranslationRequest) =>
  digest([source, Object.entries(tags).sort(), direction, context]);

/**
 * What one translator has said. On disk it is a file of JSON lines that is only ever added to, so processes may share
 * it. The translator's identity and the sources are there only as hashes.
 */
export class Memory {
  readonly known = new Map<string, Translation>();
  readonly path?: string;
  private loading?: Promise<void>;

  constructor(folder: string | undefined, identity: unknown) {
    this.path = folder && join(folder, `translations-${digest(identity)}.jsonl`);
  }

  /** It also finds a folder that cannot be written to, before anything is paid for. */
  load(): Promise<void> {
    const { path } = this;
    if (path === undefined) return Promise.resolve();
    return (this.loading ??= onFile('write', path, async () => {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await appendFile(path, '', { mode: 0o600 });
      for await (const lines of streamLines(path)) lines.forEach((line) => this.restore(line));
    }));
  }

  async add(entries: [key: string, translation: Translation][]): Promise<void> {
    for (const entry of entries) this.known.set(...entry);
    const { path } = this;
    // The line feed comes first, so that it also ends a line which a kill cut short.
    const text = entries.map((entry) => `\n${asAscii(JSON.stringify(entry))}`).join('');
    if (path !== undefined) await onFile('write', path, () => appendFile(path, text, { mode: 0o600 }));
  }

  private restore(line: string): void {
    try {
      const [key, translation] = JSON.parse(line) as [string, Translation];
      if (typeof translation.text === 'string') this.known.set(key, translation);
    } catch {
      // A damaged entry is translated again.
    }
  }
}
