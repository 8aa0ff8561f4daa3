import { expect, test } from 'vitest';
import { denoisingPairs } from '../src/index.js';

async function collect(pairs) {
  const all = [];
  for await (const pair of pairs) all.push(pair);
  return all;
}

const records = Array.from({ length: 2500 }, (_, n) => ({ source: `文${n}`, target: `line ${n}`, document: 'a' }));

test("pairs each target's back-translation with the real source, across groups", async () => {
  const reverse = { translate: async (texts) => texts.map((text) => ({ text: text.replace('line ', '行') })) };
  const expected = records.map((_, n) => ({ source: `行${n}`, target: `文${n}`, document: 'a' }));
  expect(await collect(denoisingPairs(records, reverse))).toEqual(expected);
});

test('refuses a translator that drops a line', async () => {
  const reverse = { translate: async (texts) => texts.slice(1).map((text) => ({ text })) };
  await expect(collect(denoisingPairs(records, reverse))).rejects.toThrow(/1023 translations for 1024 sentences/);
});
