import { expect, test } from 'vitest';
import { ModelScorer, ModelTranslator, withDistinctDocuments } from '../src/index.js';
import { pluginOf, randomModel, run } from './support.js';

/** A plug-in that carries each source, and notes what every sentence was handed. */
function witness() {
  const seen = [];
  const technique = pluginOf('witness', {
    annotate: (_, { sentence, carried, training }) => seen.push({ ...sentence, carried, training }),
    carry: (_, { source }, { text }) => ({ source, text }),
  });
  return { seen, technique };
}

test('training and validation carry from the true neighbour alone', async () => {
  // Ids recur, some lines have none, and some are left out as blank, too long or held out.
  const train = Array.from({ length: 300 }, (_, i) => ({
    source: `${i}`,
    target: i % 11 === 0 ? '' : i % 13 === 0 ? 'long '.repeat(40) : `line ${i}`,
    document: [`a`, `b`, undefined][Math.floor(i / 5) % 3],
  }));
  for (const dev of [undefined, train.slice(0, 40)]) {
    const { seen, technique } = witness();
    await run({ data: { train, dev }, techniques: [technique], training: { maxLength: 20 } });
    const handed = seen.filter(({ carried }) => carried !== undefined);
    for (const { source, carried, target } of handed) {
      expect([Number(carried.source) + 1, source % 5 > 0]).toEqual([Number(source), true]);
      expect(train[source].document).toBeDefined();
      if (target) expect(carried.text).toBe(train[source - 1].target);
    }
    const kinds = handed.map(({ training, target }) => (training ? 'training' : target ? 'loss' : 'search'));
    expect(kinds).toEqual(expect.arrayContaining(dev ? ['training', 'loss', 'search'] : ['training']));
  }
});

test("the scorer carries each document's given translations", async () => {
  const { seen, technique } = witness();
  const requests = ['a', 'b', 'a', undefined, undefined].map((document, i) => ({
    source: 'x',
    target: `${i}`,
    document,
  }));
  await new ModelScorer(randomModel({}, [technique])).score(requests);
  expect(seen.map(({ carried }) => carried?.text)).toEqual([undefined, undefined, '0', undefined, undefined]);
});

test('the parts of a split line are consecutive sentences', async () => {
  const { seen, technique } = witness();
  const translator = new ModelTranslator(randomModel({}, [technique]), { beam: 1, maxLength: 2 });
  await translator.translate(['一。', '二。三。', '四。', '', '五。'].map((source) => ({ source, document: 'a' })));
  expect(seen.map(({ carried }) => carried?.source)).toEqual([undefined, '一。', '二。', '三。', '']);
});

test('a document that reuses an id gets its own', () => {
  const records = ['a', 'a#4', 'b', 'a', 'a', undefined, 'a'].map((document) => ({ source: '', target: '', document }));
  const ids = withDistinctDocuments(records).map(({ document }) => document);
  expect(ids).toEqual(['a', 'a#4', 'b', 'a#4#4', 'a#4#4', undefined, 'a#7']);
});
