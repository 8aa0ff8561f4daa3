import contextNmt from '@honyaku/context-nmt';
import { batchInputs, createNetwork, makeExample } from '@honyaku/core-transformer';
import tagger, { taggerSchema } from '@honyaku/tagger';
import { describe, expect, test } from 'vitest';
import { ForcedPass } from '../../core-transformer/src/search/forced-pass.js';
import { records, tokenizer } from '../../core-transformer/test/support.js';
import { networkWith, translate, untrained } from './support.js';

const options = taggerSchema.parse({ facets: ['politeness'] });
const tags = { technique: tagger, options, files: await tagger.learn(options, records) };

describe.each(['two-encoder', 'concatenation'])('with tags and %s context', (architecture) => {
  const alone = networkWith({});
  const context = { technique: contextNmt, options: { architecture } };
  const network = createNetwork({ ...alone, techniques: [tags, context, ...alone.techniques] });
  const model = untrained(network);
  const [first, { source, target }] = records;
  const sequences = { source: tokenizer.encode(source), target: tokenizer.encode(target) };
  const exampleWith = (conditions) =>
    makeExample(network, { ...sequences }, { sentence: { source, ...conditions }, input: 'source' });
  const conditions = { tags: { politeness: 'plain' }, context: [first] };

  test('no decoder reads or predicts a tag or the context', () => {
    const inputs = batchInputs(network, [exampleWith(conditions)]);
    const decoders = network.passes.filter(({ role }) => role === 'decoder');
    expect(decoders).toHaveLength(4);
    for (const { name, language } of decoders) {
      expect([...inputs[`${name}/ids`].data]).toEqual([tokenizer.bosId, ...sequences[language]]);
      expect([...inputs[`${name}/targets`].data]).toEqual([...sequences[language], tokenizer.eosId]);
    }
  });

  test('tags reach both directions, and context only the first', async () => {
    const examples = [{}, { tags: { politeness: 'polite' } }, { context: [] }].map((change) =>
      exampleWith({ ...conditions, ...change }),
    );
    const changesIn = async (pass) => {
      const [given, ...changed] = await new ForcedPass(model, pass, { threads: 1 }).score(examples);
      return changed.map(({ logProbability }) => logProbability !== given.logProbability);
    };
    expect(await changesIn('reconstruct')).toEqual([true, true]);
    expect(await changesIn('reverseReconstruct')).toEqual([true, false]);
  });

  test('a document goes on from the rescored translation, and the way back translates each line alone', async () => {
    const search = { beam: 3, maxLength: 3, rescoring: { weight: 1000 } };
    const back = { source: target, direction: 'en-ja' };
    const requests = [{ source: first.source }, back, { source }, back].map((each) => ({ ...each, document: 'a' }));
    const [opening, ...rest] = await translate(model, requests, search);
    const told = { source, context: [{ source: first.source, target: opening.text }] };
    expect(rest).toEqual(await translate(model, [back, told, back], search));
  });
});
