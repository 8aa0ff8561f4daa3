import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createWriteStream, rmSync, statSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { PassThrough, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { HonyakuError, onFile } from '@honyaku/common';

export interface Safeguards {
  /** Files that are being read, and so are never replaced. */
  inputs: string[];
  /** Whether other files that exist may be replaced. */
  overwrite?: boolean;
}

/** Adds text to one of the files. */
export type Append = (path: string, text: string | Uint8Array) => Promise<void>;

/** Enough that the disk or gzip works while the next records are made. */
const BUFFER_BYTES = 2 ** 20;

export async function checkOutputs(paths: string[], { inputs, overwrite }: Safeguards): Promise<void> {
  const read = inputs.map((input) => statSync(input, { throwIfNoEntry: false }));
  for (const [index, path] of paths.entries()) {
    const refuse = (problem: string) => new HonyakuError('file', `Cannot write ${path}: ${problem}.`);
    if (paths.slice(0, index).some((other) => resolve(other) === resolve(path))) {
      throw refuse('it is named twice; give each output a file of its own');
    }
    const found = await onFile('write', path, () => Promise.resolve(statSync(path, { throwIfNoEntry: false })));
    if (!found) continue;
    if (read.some((input) => input?.dev === found.dev && input.ino === found.ino)) {
      throw refuse('it is also an input; choose another path');
    }
    if (!found.isFile()) throw refuse('it is a folder or a device; name a file');
    if (!overwrite) throw refuse('it exists; choose another path, or allow it to be replaced with "overwrite"');
  }
}

/** A file under a temporary name beside its own. */
class Draft {
  readonly temporary: string;
  private readonly input: Writable;
  private readonly written: Promise<void>;

  constructor(readonly path: string) {
    this.temporary = `${path}.${randomUUID().slice(0, 8)}.partial`;
    const options = { highWaterMark: BUFFER_BYTES, chunkSize: BUFFER_BYTES / 4 };
    const input = /\.gz$/i.test(path) ? createGzip(options) : new PassThrough(options);
    this.input = input;
    this.written = pipeline(input, createWriteStream(this.temporary, { ...options, flags: 'wx', flush: true }));
    // A failure is reported by the next step that waits.
    this.written.catch(() => {});
  }

  async append(text: string | Uint8Array): Promise<void> {
    if (this.input.write(text)) return;
    await onFile('write', this.path, () =>
      this.input.destroyed ? this.written : once(this.input, 'drain').then(() => {}),
    );
  }

  end(): Promise<void> {
    this.input.end();
    return onFile('write', this.path, () => this.written);
  }

  async close(): Promise<void> {
    this.input.destroy();
    await this.written.catch(() => {});
  }
}

/** Writes files as streams, with gzip if a name ends in `.gz`. None takes its name until all are whole. */
export async function writeTogether(paths: string[], safeguards: Safeguards, fill: (append: Append) => Promise<void>) {
  await checkOutputs(paths, safeguards);
  for (const path of paths) await onFile('write', path, () => mkdir(dirname(path), { recursive: true }));
  const drafts = new Map(paths.map((path) => [path, new Draft(path)]));
  const removeDrafts = () => drafts.forEach(({ temporary }) => rmSync(temporary, { force: true }));
  process.once('exit', removeDrafts);
  try {
    await fill((path, text) => drafts.get(path)!.append(text));
    await Promise.all([...drafts.values()].map((draft) => draft.end()));
    for (const { path, temporary } of drafts.values()) await onFile('write', path, () => rename(temporary, path));
  } finally {
    for (const draft of drafts.values()) await draft.close();
    process.off('exit', removeDrafts);
    removeDrafts();
  }
}
