import { add, mul } from '@honyaku/engine';
import { expect, test } from 'vitest';
import { attentionMaps } from '../src/index.js';
import { pluginOf, randomModel, records, tokenizer } from './support.js';

test('a map has a row for each token written, and a column for each token read', async () => {
  // It makes the second layer look evenly, and leaves the first alone.
  const even = pluginOf('even', {
    reservedTokens: ['<tag>'],
    annotate: (example, { tokenizers }) => void (example.prefixes.source = [tokenizers.source.reserved.get('<tag>')]),
    attentionScores: (scores, { block, layer }) => (block === 'cross' && layer === 1 ? add(mul(scores, 0), 1) : scores),
  });
  const requests = records.slice(0, 3).map(({ source, target }) => ({ source, target }));
  const maps = await attentionMaps(randomModel({ decoderLayers: 2 }, [even]), requests, { threads: 1 });
  const piecesOf = (text) => [...tokenizer.encode(text).map((id) => tokenizer.piece(id)), '</s>'];
  requests.forEach(({ source, target }, index) => {
    const [read, written] = [['<tag>', ...piecesOf(source)], piecesOf(target)];
    expect(maps[index]).toMatchObject([{ memory: 'cross', read, written }]);
    const [first, second] = maps[index][0].layers;
    expect([...second]).toEqual(Array(read.length * written.length).fill(expect.closeTo(1 / read.length, 6)));
    expect(new Set(first).size).toBeGreaterThan(read.length);
    for (const row of written.keys()) {
      const weights = first.subarray(row * read.length, (row + 1) * read.length);
      expect(weights.reduce((sum, weight) => sum + weight)).toBeCloseTo(1, 5);
    }
  });
});
