import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { learnBpe, parseTokenizer } from '@honyaku/subword';
import { awkwardText, failure, piecesOf, seeded, trainingText } from './support.js';

const tokenizer = learnBpe(trainingText, { size: 600, reserved: ['<BT>', '__proto__'] }).withReserved(['<later>']);
const json = tokenizer.serialize();

function edited(edit: (file: any) => unknown) {
  const file = JSON.parse(json);
  edit(file);
  return JSON.stringify(file);
}

describe('tokenizer.json', () => {
  it('loads as the same model', async () => {
    const property = fc.property(fc.array(awkwardText), awkwardText, (texts, text) => {
      const saved = learnBpe([...texts, ...texts], { size: 400, reserved: ['<BT>'] }).withReserved(['<later>']);
      const loaded = parseTokenizer(saved.serialize());
      expect(loaded.serialize()).toBe(saved.serialize());
      expect([...loaded.reserved]).toEqual([...saved.reserved]);
      expect(loaded.encode(text)).toEqual(saved.encode(text));
    });
    await fc.assert(property, { ...seeded, numRuns: 50 });
  });

  it('keeps a piece that some readers take for the end of a line', () => {
    expect(piecesOf(parseTokenizer(json), 'go\u2028on')).toEqual([' go', '\u2028', 'on']);
  });

  it('loads after an editor has reformatted it', () => {
    const reformatted = `\uFEFF${JSON.stringify(JSON.parse(json), null, 2).replaceAll('\n', '\r\n')}`;
    expect(parseTokenizer(reformatted).serialize()).toBe(json);
  });

  it.each([
    ['nothing', '', /not complete JSON/],
    ['its first half', json.slice(0, json.length / 2), /not complete JSON/],
    ['null', 'null', /holds no model/],
    ['no vocabulary', edited((file) => delete file.model.vocab), /no vocabulary/],
    ['no merges', edited((file) => delete file.model.merges), /no list of merges/],
    ['a repeated id', edited((file) => (file.model.vocab.a = 0)), /ids skip or repeat/],
    ['a renamed byte', json.replace('"<0x41>"', '"<0x4G>"'), /<0x41> is missing/],
    ['an unknown merge', edited((file) => file.model.merges.push(['z', 'q'])), /merge \d+ does not join/],
    ['a repeated merge', edited((file) => file.model.merges.push(file.model.merges[0])), /merge \d+ does not join/],
    ['a lost merge', edited((file) => file.model.merges.pop()), /"decoder" .* unedited/],
  ])('is refused when it holds %s', (_, text, message) => {
    expect(() => parseTokenizer(text)).toThrow(failure('model', message));
  });

  it.each<[string, (file: any) => unknown]>([
    ['normalizer', (file) => (file.normalizer = { type: 'NFKC' })],
    ['pre_tokenizer', (file) => (file.pre_tokenizer = { type: 'ByteLevel' })],
    ['post_processor', (file) => (file.post_processor = { type: 'TemplateProcessing' })],
    ['decoder', (file) => (file.decoder = null)],
    ['truncation', (file) => (file.truncation = { max_length: 8 })],
    ['added_tokens', (file) => file.added_tokens.push({ id: 1, content: '<s>', special: true })],
    ['version', (file) => (file.version = '9.0')],
    ['novelty', (file) => (file.novelty = true)],
    ['model.type', (file) => (file.model.type = 'Unigram')],
    ['model.dropout', (file) => (file.model.dropout = 0.1)],
    ['model.ignore_merges', (file) => (file.model.ignore_merges = true)],
  ])('is refused, by name, when it has a %s that we would not apply', (name, edit) => {
    expect(() => parseTokenizer(edited(edit))).toThrow(failure('model', new RegExp(`"${name}" is not one`)));
  });
});
