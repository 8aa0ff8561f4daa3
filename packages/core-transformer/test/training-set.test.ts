import { expect, test } from 'vitest';
import { openTrainingSet } from '../src/data/training-set.js';

test('neither side of a held-out split hides a gap in a document', async () => {
  const records = Array.from({ length: 400 }, (_, i) => ({
    source: `${i}`,
    target: i % 7 ? 'text' : '',
    document: 'one',
  }));
  const set = await openTrainingSet({ train: records });
  const train = [];
  for await (const record of set.train) train.push(record);
  expect(train.length + set.dev.length).toBe(400);
  for (const side of [train, set.dev, set.sample]) {
    const continuing = side.slice(1).map(({ document }, i) => document === side[i].document);
    expect(continuing).toEqual(side.slice(1).map(({ source }, i) => +source === +side[i].source + 1));
  }
});
