import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readLines } from '@honyaku/common/lines';
import { learnBpe, type Tokenizer } from '@honyaku/subword';
import { askOracle, dataFile, hasData, hasPython } from '../../../tools/test-support.js';
import { awkward, awkwardText, sentences, trainingText } from './support.js';

function expectAgreement(tokenizer: Tokenizer, texts: string[]) {
  const encoded = texts.map((text) => tokenizer.encode(text));
  const ids = encoded.map((pieces) => [...tokenizer.reserved.values(), ...pieces, tokenizer.eosId]);
  const answer = askOracle<any>('hf_tokenizers.py', { tokenizer: tokenizer.serialize(), texts, ids });
  expect(answer.size).toBe(tokenizer.size);
  expect(texts.filter((_, i) => String(answer.encoded[i]) !== String(encoded[i])).slice(0, 5)).toEqual([]);
  expect(texts.filter((text, i) => answer.decoded[i] !== text).slice(0, 5)).toEqual([]);
  expect(ids.map((pieces) => tokenizer.decode(pieces))).toEqual(texts);
}

describe.runIf(hasPython())('Hugging Face tokenizers gives the same ids and text', async () => {
  const texts = ['', ...awkward, ...(await fc.sample(awkwardText, { seed: 1, numRuns: 3000 }))];

  it('on awkward text that was never seen', () => {
    expectAgreement(learnBpe([...sentences, ...sentences], { size: 400, reserved: ['<BT>'] }), texts);
  });

  it('on awkward text that was learned, with reserved tokens that look like patterns', () => {
    const tokenizer = learnBpe([...trainingText, ...texts], { size: 3000, reserved: ['<BT>', 'cat', '.*', '[a|b]'] });
    expectAgreement(tokenizer.withReserved(['<style=敬語 (a+b)>', '\\d{2}$']), texts);
  });

  it('with bytes alone', () => {
    expectAgreement(learnBpe([], { size: 300 }), texts);
  });

  describe.runIf(hasData())('on public corpora', () => {
    it('tanaka', async () => {
      const read = async (...names: string[]) =>
        (await Promise.all(names.map((name) => readLines(dataFile(`tanaka/${name}`))))).flat();
      const tokenizer = learnBpe(await read('train.ja.gz', 'train.en.gz'), { size: 4000 });
      expect(tokenizer.size).toBe(4000);
      expectAgreement(tokenizer, await read('dev.ja', 'dev.en'));
    });

    it('raw kyoto', async () => {
      const rows = (await readLines(dataFile('kyoto/train.tsv.gz'))).slice(1, 10_001);
      const cells = rows.flatMap((row) => row.split('\t').slice(2));
      expectAgreement(learnBpe(cells.slice(0, 15_000), { size: 8000 }), cells.slice(10_000));
    });
  });
});
