import { loadSegmenterSync } from '@honyaku/segment';
import { expect, test } from 'vitest';
import { loadModel, ModelScorer, ModelTranslator } from '../src/index.js';
import { Validator } from '../src/training/validation.js';
import { dev, run } from './support.js';

const preparation = { source: ['mecab', 'nfkc'], target: ['lowercase'] };
const piecesOf = (tokenizer) => Array.from({ length: tokenizer.size }, (_, id) => tokenizer.piece(id));

test('preparation shapes the vocabulary, and the saved model applies it', async () => {
  const plain = await loadModel((await run({ training: { maxSteps: 1 } })).out);
  const { out, dev: scores } = await run({ preparation, training: { maxSteps: 60, learningRate: 0.03, dropout: 0 } });
  const model = await loadModel(out);
  const { tokenizers, sharedVocabulary } = model.network;
  expect(sharedVocabulary).toBe(true);
  const capitals = ({ target }) => piecesOf(target).filter((piece) => /^ ?[A-Z]/.test(piece));
  expect(capitals(plain.network.tokenizers)).not.toEqual([]);
  expect(capitals(tokenizers)).toEqual([]);

  const crossings = (tokenizer) =>
    dev.flatMap(({ source }) => {
      const ends = loadSegmenterSync()
        .words(source)
        .map(({ end }) => end);
      return tokenizer
        .encodeWithOffsets(source)
        .offsets.filter(([start, end]) => ends.some((at) => start < at && at < end));
    });
  expect(crossings(plain.network.tokenizers.source)).not.toEqual([]);
  expect(crossings(tokenizers.source)).toEqual([]);

  const [scorer, translator] = [new ModelScorer(model), new ModelTranslator(model)];
  const [wide, narrow] = await scorer.score([
    { source: 'ｶﾞｽですか？', target: 'Is It Gas?' },
    { source: 'ガスですか?', target: 'is it gas?' },
  ]);
  expect(wide).toEqual(narrow);
  const translations = await translator.translate(['ｶﾞｽですか？', 'ガスですか?']);
  expect(translations[0]).toEqual(translations[1]);
  await Promise.all([scorer.dispose(), translator.dispose()]);

  // The references' case makes no difference to the dev figures.
  const shouted = dev.map((record) => ({ ...record, target: record.target.toUpperCase() }));
  expect(scores.bleu).toBeGreaterThan(0);
  expect((await new Validator(model.network, shouted, 256, { threads: 1 }).validate(model, {})).bleu).toBe(scores.bleu);

  await expect(
    run({
      out,
      preparation: { source: ['nfkc'], target: ['lowercase'] },
      training: { maxSteps: 60, learningRate: 0.03, dropout: 0 },
    }),
  ).rejects.toThrow(/preparation.source/);
  await expect(run({ from: out, preparation })).rejects.toThrow(/keeps the preparation/);
  const tuned = await loadModel((await run({ from: out, training: { maxSteps: 1 } })).out);
  expect(tuned.network.tokenizers.source.serialize()).toBe(tokenizers.source.serialize());
}, 120_000);
