import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readLines, streamLines } from '@honyaku/common/lines';
import { failure, scratchFile } from './support.js';

function inChunks(bytes: Buffer, size: number) {
  const count = Math.ceil(bytes.length / size);
  const chunks = Array.from({ length: count }, (_, i) => bytes.subarray(i * size, (i + 1) * size));
  return { name: 'the pipe', bytes: Readable.from(chunks) };
}

describe('readLines', () => {
  it.each([
    ['', []],
    ['\uFEFF', []],
    ['\n', ['']],
    ['\uFEFF\n', ['']],
    ['a\nb', ['a', 'b']],
    ['\uFEFFa\r\nb\r\n', ['a', 'b']],
    ['hi\n\n \nbye\n\n', ['hi', '', ' ', 'bye', '']],
    ['a\rb\u2028c\u0085d\fe\n', ['a\rb\u2028c\u0085d\fe']],
    ['a\n\uFEFFb\n', ['a', '\uFEFFb']],
  ])('reads %j, plain or gzip', async (text, lines) => {
    expect(await readLines(scratchFile('a.txt', text))).toEqual(lines);
    expect(await readLines(scratchFile('a.txt.GZ', gzipSync(text)))).toEqual(lines);
  });

  it('gives the same lines however the bytes are chunked', async () => {
    const line = fc.string({ unit: fc.constantFrom('a', ' ', '猫', '😀', '\u2028', '\rx') });
    const cases = fc.tuple(fc.array(line), fc.constantFrom('', '\uFEFF'), fc.constantFrom('\n', '\r\n'), fc.nat(20));
    const property = fc.property(cases, async ([lines, mark, ending, size]) => {
      const bytes = Buffer.from(mark + lines.map((text) => text + ending).join(''));
      expect(await readLines(inChunks(bytes, size + 1))).toEqual(lines);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('reads every member of concatenated gzip files', async () => {
    const joined = Buffer.concat([gzipSync('a\n'), gzipSync('b\n')]);
    expect(await readLines(scratchFile('a.gz', joined))).toEqual(['a', 'b']);
  });

  it.each([1, 4, 100])('names the line that is not UTF-8, in chunks of %d', async (size) => {
    const bytes = Buffer.concat([Buffer.from('猫\n\n'), Buffer.from([0x61, 0xc1, 0x0a]), Buffer.from('b\n')]);
    await expect(readLines(inChunks(bytes, size))).rejects.toThrow(failure('input', /^the pipe, line 3: .* not UTF-8/));
  });

  it('refuses an endless line without waiting for its end', async () => {
    async function* bytes() {
      yield Buffer.from('first\n');
      for (;;) yield Buffer.alloc(2 ** 20, 'a');
    }
    const reading = readLines({ name: 'the pipe', bytes: bytes() });
    await expect(reading).rejects.toThrow(failure('input', /line 2: longer than 16 MiB/));
  });

  it('names an unknown encoding as the fault', async () => {
    const reading = Array.fromAsync(streamLines(scratchFile('a', 'text\n'), 'sjis-2'));
    await expect(reading).rejects.toThrow(failure('option', /no encoding "sjis-2"/));
  });

  it.each([
    ['is missing', () => `${scratchFile('a', '')}.lost`, /a\.lost: it does not exist/],
    ['is missing, as gzip', () => `${scratchFile('a', '')}.gz`, /a\.gz: it does not exist/],
    ['is a folder', () => dirname(scratchFile('a', '')), /it is a folder/],
    ['is cut short', () => scratchFile('a.gz', gzipSync('some text\n').subarray(0, 15)), /ends early/],
    ['is only named gzip', () => scratchFile('a.gz', 'some text\n'), /not valid gzip/],
  ])('says so when the file %s', async (_, path, message) => {
    await expect(readLines(path())).rejects.toThrow(failure('file', message));
  });
});

describe('streamLines', () => {
  it('gives a line before the input ends, and closes the input when it is left', async () => {
    const bytes = new Readable({ read() {} });
    bytes.push('one\ntw');
    const groups = streamLines({ name: 'the pipe', bytes });
    expect((await groups.next()).value).toEqual(['one']);
    await groups.return(undefined);
    expect(bytes.destroyed).toBe(true);
  });
});
