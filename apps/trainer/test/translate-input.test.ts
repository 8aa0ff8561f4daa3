import { gzipSync } from 'node:zlib';
import { Random } from '@honyaku/common';
import { expect, test } from 'vitest';
import { openInput } from '../src/commands/translate-input.js';
import { requestMaker } from '../src/commands/translate-requests.js';
import { inFolder, write } from './support.js';

const untagged = { techniques: [] };
const file = (name, content) => inFolder(write(name, content));

async function read(content, { isJson = false, flags = {}, name = 'input', ...rest } = {}) {
  const input = await openInput(file(name, content), { requestFor: requestMaker(untagged, flags, isJson), ...rest });
  const requests = [];
  for await (const group of input.groups) requests.push(...group);
  return { requests, skipped: input.skipped, documents: requests.map(({ document }) => document ?? '-').join('') };
}

test('documents come from blank lines or from ids, and an id that comes back starts a new one', async () => {
  const text = 'a\nb\n \n\nc\nd\n';
  expect((await read(text)).documents).toBe('------');
  expect((await read(text, { byBlankLines: true })).documents).toBe('11--55');
  for (const ids of ['x\nx\nx\ny\nx\n\n', '\uFEFFx \r\nx\r\nx\r\ny\r\nx\r\n\r\n\r\n'])
    expect((await read(text, { byBlankLines: true, documents: file('ids', ids) })).documents).toBe('11145-');
  await expect(read(text, { documents: file('ids', 'x\n') })).rejects.toThrow(/has 1 lines, fewer than/);
  await expect(read('a\n', { documents: file('ids', 'x\nx\n') })).rejects.toThrow(/more lines than the 1 of/);
});

test('shards hold every line once, and cut no document', async () => {
  const random = new Random('shards');
  for (let trial = 0; trial < 20; trial++) {
    const lines = Array.from({ length: 1 + random.below(40) }, (_, i) => (random.below(4) ? `${i}\n` : '\n'));
    const text = `${lines.join('')}\nlast\n`;
    const [shards, joined] = [1 + random.below(6), []];
    for (let index = 1; index <= shards; index++) {
      const { requests, skipped } = await read(text, { byBlankLines: true, shard: [index, shards] });
      expect(skipped).toBe(joined.length);
      if (requests[0]?.document) expect(requests[0].document).not.toBe(joined.at(-1)?.document);
      joined.push(...requests);
    }
    expect(joined).toEqual((await read(text, { byBlankLines: true })).requests);
  }
});

test("a JSON line's conditions win over the flags', however the file was saved", async () => {
  const lines = [
    '{"source":"a","document":7,"tags":{"level":2},"id":1}',
    '{"source":"b","document":"7","context":[{"target":"A"}],"tags":null}',
    '',
  ];
  const flags = { tags: { level: '1', style: 'news' } };
  const saved = { input: `${lines.join('\n')}\n`, 'input.gz': gzipSync(`\uFEFF${lines.join('\r\n')}\r\n`) };
  for (const [name, content] of Object.entries(saved)) {
    expect((await read(content, { isJson: true, flags, name })).requests).toEqual([
      { source: 'a', document: '1', tags: { level: '2', style: 'news' } },
      { source: 'b', document: '1', context: [{ target: 'A' }], ...flags },
      { source: '', ...flags },
    ]);
  }
});

test.each([
  ['plain text', /line 2: not valid JSON/],
  ['{"source":"a","tag":{}}', /line 2: its keys: unknown key "tag"; did you mean "tags"\?/],
  ['{"tags":{}}', /line 2: source: it is missing/],
])('a faulty JSON line is named: %s', (line, message) =>
  expect(read(`{"source":"a"}\n${line}\n`, { isJson: true })).rejects.toThrow(message),
);
