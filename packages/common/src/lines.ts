import { isUtf8 } from 'node:buffer';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { explainFileError, HonyakuError } from './error.js';

const LINE_FEED = 0x0a;
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');
const MAX_LINE_BYTES = 16 * 2 ** 20;

/** A path (gzip if it ends in `.gz`), or bytes from elsewhere with a name for messages. */
export type TextInput = string | { name: string; bytes: AsyncIterable<Uint8Array> };

/** Whether a path, such as `/dev/stdin` or a shell's `<(…)`, gives its bytes only once. */
export const isPipe = (path: string) => existsSync(path) && !statSync(path).isFile();

export const countLineFeeds = (text: string, start = 0, end = text.length) => {
  let count = 0;
  for (let at = start; (at = text.indexOf('\n', at) + 1) > 0 && at <= end;) count++;
  return count;
};

/** `encoding` is absent where the user has no way to name one. */
function undecodable(name: string, line: number, encoding?: string): HonyakuError {
  const cure = encoding ? 'give its "encoding", such as shift_jis or utf-16le' : 'save the text as UTF-8';
  const expected = (encoding ?? 'utf-8').toUpperCase();
  return new HonyakuError('input', `${name}, line ${line}: these bytes are not ${expected}; ${cure}.`);
}

function openFile(path: string): AsyncIterable<Uint8Array> {
  const file = createReadStream(path);
  // A failure in either stream reaches the reader of the last one.
  return /\.gz$/i.test(path) ? pipeline(file, createGunzip(), () => {}) : file;
}

export const nameOf = (input: TextInput) => (typeof input === 'string' ? input : input.name);
const bytesOf = (input: TextInput) => (typeof input === 'string' ? openFile(input) : input.bytes);

function strictDecoder(encoding: string) {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch (cause) {
    const cure = 'try shift_jis, euc-jp, utf-16le or utf-16be';
    throw new HonyakuError('option', `There is no encoding "${encoding}"; ${cure}.`, { cause });
  }
}

/** Text in pieces that may end anywhere, for formats whose records are not lines. A byte order mark is dropped. */
export async function* streamText(input: TextInput, encoding: string): AsyncGenerator<string> {
  const name = nameOf(input);
  const decoder = strictDecoder(encoding);
  let line = 1;
  function decode(chunk?: Uint8Array): string {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      // A later chunk may start inside a character, which is no fault.
      const marked = new TextDecoder(encoding).decode(chunk);
      throw undecodable(name, line + countLineFeeds(marked, 0, marked.indexOf('\uFFFD', line > 1 ? 3 : 0)), encoding);
    }
  }
  try {
    for await (const chunk of bytesOf(input)) {
      const text = decode(chunk);
      line += countLineFeeds(text);
      yield text;
    }
    yield decode();
  } catch (error) {
    throw explainFileError(error, 'read', name);
  }
}

async function* asUtf8(input: TextInput, encoding: string): AsyncGenerator<Uint8Array> {
  for await (const text of streamText(input, encoding)) yield Buffer.from(text);
}

/** Regroups bytes so that no line is split between two blocks. Blocks lack their last line feed. */
async function* wholeLineBlocks(bytes: AsyncIterable<Uint8Array>, name: string): AsyncGenerator<Buffer> {
  let pending: Uint8Array[] = [];
  let pendingBytes = 0;
  let hasLineFeed = false;
  for await (const chunk of bytes) {
    const end = chunk.lastIndexOf(LINE_FEED);
    if (end >= 0) {
      yield Buffer.concat([...pending, chunk.subarray(0, end)]);
      hasLineFeed = true;
      pending = [];
      pendingBytes = 0;
    }
    pending.push(chunk.subarray(end + 1));
    pendingBytes += chunk.length - end - 1;
    if (pendingBytes > MAX_LINE_BYTES) throw new RangeError();
  }
  const last = Buffer.concat(pending);
  // Two such files would agree on their one line, and pass for one sentence.
  if (!hasLineFeed && last.subarray(0, -1).includes('\r')) {
    throw new HonyakuError('input', `${name}: its lines end with CR alone; save it with LF or CRLF line ends.`);
  }
  // Some editors save an empty file as a byte order mark alone.
  if (last.length > 0 && !last.equals(BYTE_ORDER_MARK)) yield last;
}

function firstInvalidLine(block: Buffer): number {
  const lines = block.toString('latin1').split('\n');
  return lines.findIndex((line) => !isUtf8(Buffer.from(line, 'latin1')));
}

/**
 * The lines of a text, in groups as they arrive. Only LF or CRLF ends a line: `readline` would also split at a
 * lone CR or U+2028, and so misalign parallel files. A byte order mark at the start is dropped.
 */
export async function* streamLines(input: TextInput, encoding?: string): AsyncGenerator<string[]> {
  const name = nameOf(input);
  const bytes = encoding === undefined || encoding === 'utf-8' ? bytesOf(input) : asUtf8(input, encoding);
  let linesRead = 0;
  try {
    for await (const block of wholeLineBlocks(bytes, name)) {
      if (!isUtf8(block)) throw undecodable(name, linesRead + firstInvalidLine(block) + 1, encoding);
      const text = linesRead === 0 ? block.toString().replace(/^\uFEFF/, '') : block.toString();
      const lines = text.split('\n').map((line) => (line.endsWith('\r') ? line.slice(0, -1) : line));
      linesRead += lines.length;
      yield lines;
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw explainFileError(error, 'read', name);
    throw new HonyakuError(
      'input',
      `${name}, line ${linesRead + 1}: longer than 16 MiB; put one sentence on each line.`,
    );
  }
}

export async function readLines(input: TextInput): Promise<string[]> {
  return (await Array.fromAsync(streamLines(input))).flat();
}
