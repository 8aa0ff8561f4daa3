import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { readCorpus } from '@honyaku/corpus';
import { dataFile, hasData } from '../../../tools/test-support.js';
import { failure } from '../../common/test/support.js';
import { pairsOf, readAs } from './support.js';

const languages = 'ja-en';

it.each([
  ['a.jsonl', '\uFEFF{"source":"猫","target":"cat"}\r\n\r\n', {}],
  ['a.jsonl', '{"en":"cat","ja":"猫"}', { languages }],
  ['a.ndjson', '{"translation":{"en":"cat","ja":"猫"}}', { languages }],
  ['a.jsonl', '{"in":"猫","out":"cat"}', { columns: { source: 'in', target: 'out' } }],
  ['a.json', '\uFEFF [\r\n{"src":"猫",\r\n"tgt":"cat"}]\r\n', {}],
  ['a.json', '{"ja":"猫","en":"cat"}\n', {}],
])('reads %s holding %j', async (name, content, options) => {
  expect(await readAs(name, content, options)).toEqual([{ source: '猫', target: 'cat' }]);
});

it('keeps documents and fields, whatever the order of the keys', async () => {
  const lines = '{"ja":"猫","en":"cat","url":7,"p":0.5}\n{"fields":{"tree":[1]},"en":null,"ja":"犬"}';
  expect(await readAs('a.jsonl', lines, { columns: { document: 'url', score: 'p' } })).toEqual([
    { source: '猫', target: 'cat', document: '7', fields: { score: 0.5 } },
    { source: '犬', target: '', fields: { tree: [1] } },
  ]);
});

it('finds the objects that JSON.parse finds, across blocks', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'{}[]"\\,猫😀') });
  const objects = await fc.sample(fc.record({ source: text, target: text, more: fc.record({ text }) }), {
    seed: 1,
    numRuns: 6000,
  });
  expect(pairsOf(await readAs('a.json', JSON.stringify(objects, null, 1)))).toEqual(pairsOf(objects));
});

const good = '{"source":"a","target":"b"}';
it.each([
  ['a.jsonl', `${good}\n\n{"source":"a",}\n`, {}, /a\.jsonl, line 3: not valid JSON/],
  ['a.jsonl', `${good}\n{"source":"a"}\n`, {}, /line 2: "target" is missing/],
  ['a.jsonl', `${good}\n{"source":["a"],"target":"b"}\n`, {}, /line 2: "source" is not text/],
  ['a.jsonl', '["a","b"]', {}, /line 1: expected an object; if the file is one list/],
  ['a.jsonl', '7', {}, /line 1: expected an object, as in/],
  ['a.jsonl', '{"x":"a","y":"b"}', {}, /cannot find a source and a target among "x", "y"/],
  ['a.jsonl', good, { columns: { document: 'url' } }, /no record has the key "url"/],
  ['a.json', `[${good},\n{\n"source":"a"\n"target":"b"}]`, {}, /line 4: not valid JSON/],
  ['a.json', `[${good},\n{"source":"a"`, {}, /line 2: what starts here never ends/],
  ['a.json', `[${good},\n`, {}, /never ends/],
  ['a.json', '[\n["a","b"]]', {}, /line 2: expected a list of objects/],
  ['a.json', '[{"conversation":[]}]', {}, /either side may be the source; name the languages/],
  ['a.json', Buffer.from(`[${good},\n{"source":"\xff"}]`, 'latin1'), {}, /line 2: these bytes are not UTF-8/],
])('refuses %s holding %j', async (name, content, options, message) => {
  await expect(readAs(name, content, options)).rejects.toThrow(failure('input', message));
});

it.runIf(hasData())("reads BSD's dialogues", async () => {
  const records = await readCorpus({ file: dataFile('bsd/dev.json.gz') }, languages);
  expect([records.length, new Set(records.map(({ document }) => document)).size]).toEqual([2051, 69]);
  expect(records[2]).toMatchObject({
    target: 'Yes and no.',
    document: '190315_E001_17',
    fields: { tag: 'training', no: 3 },
  });
});
