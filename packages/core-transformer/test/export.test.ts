import { add, mul } from '@honyaku/engine';
import { learnBpe } from '@honyaku/subword';
import { expect, test } from 'vitest';
import { exportOnnx, ModelScorer } from '../src/index.js';
import { scoreExported } from './exported.js';
import { dev, newPath, pluginOf, randomModel, records, tokenizer } from './support.js';

const pairs = dev.slice(0, 5).map(({ source, target }) => ({ source, target }));

const inTheLayers = pluginOf('layers', {
  reservedTokens: ['<tag>'],
  embed: (rows) => add(rows, 0.1),
  attentionScores: (scores) => mul(scores, 3),
});
const target = learnBpe(
  records.map(({ target }) => target),
  { size: 400 },
);

test.each([
  ['a plain model', () => randomModel({ decoderLayers: 2 })],
  [
    "Marian's shape, with two vocabularies",
    () =>
      randomModel({ norm: 'post', activation: 'swish', outputBias: true, positions: 'halves' }, [], {
        source: tokenizer,
        target,
      }),
  ],
  ['a technique that only changes the layers', () => randomModel({ heads: 1 }, [inTheLayers])],
])("the exported graphs give the model's log-probabilities: %s", async (_, make) => {
  const model = make();
  // Fresh blocks add so little that a fault in attention would hardly show.
  for (const [name, { data }] of Object.entries<any>(model.weights))
    if (name.endsWith('output.weight')) data.set(data.map((x) => 10 * x));
  const folder = newPath();
  await exportOnnx(model, folder);
  const scorer = new ModelScorer(model);
  const expected = await scorer.score(pairs).finally(() => scorer.dispose());
  for (const batch of [pairs, pairs.slice(0, 1)]) {
    const found = await scoreExported(folder, model.network, batch);
    found.forEach((total, i) => expect(total).toBeCloseTo(expected[i].logProbability, 3));
  }
});

test.each([
  [{ annotate() {} }, /the technique "mine" gives it inputs besides the text/],
  [
    {
      architecture({ stacks, passes }) {
        stacks.decoder.memories.push('again');
        passes.unshift({ ...passes[0], name: 'twice' });
        passes[2].memories.again = 'twice';
      },
    },
    /more than one encoder and one decoder/,
  ],
])('a technique that the graphs cannot hold is refused (%#)', async (plugin, message) => {
  await expect(exportOnnx(randomModel({}, [pluginOf('mine', plugin)]), newPath())).rejects.toThrow(message);
});
