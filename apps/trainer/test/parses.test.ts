import { expect, test } from 'vitest';
import { prelude as backTranslation } from '../src/preludes/back-translation.js';
import { prelude as denoiser } from '../src/preludes/denoiser.js';
import { idleWorkshop } from '../src/preludes/workshop.js';
import { records } from './support.js';

const pairs = records.slice(0, 1);
const [{ source, target, fields }] = pairs;
const prepared = async (prelude, data) =>
  (await prelude.before({ data: { train: pairs, dev: pairs, ...data }, options: {} }, idleWorkshop)).data;

test("a denoiser's target keeps the parse that it had as a source, and its made-up source has none", async () => {
  const { train, dev } = await prepared(denoiser, { denoise: {} });
  const all = [...(await Array.fromAsync<any>(train)), ...dev];
  expect(all.map((pair) => [pair.target, pair.fields.sourceTree, pair.fields.targetTree])).toEqual(
    Array(2).fill([source, undefined, fields.sourceTree]),
  );
});

test('a back-translation does not take the parse of the source that it replaces', async () => {
  const { train } = await prepared(backTranslation, { backTranslate: [{ records: pairs }] });
  const [real, made] = await Array.fromAsync<any>(train);
  expect(real.fields.sourceTree).toEqual(fields.sourceTree);
  expect([made.target, made.fields.sourceTree, made.fields.targetTree]).toEqual([target, undefined, fields.targetTree]);
});
