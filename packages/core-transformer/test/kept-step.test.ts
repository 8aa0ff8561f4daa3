import { existsSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { StepCache } from '../src/index.js';
import { newPath } from './support.js';

test('a kept step goes on from what a failure left, and a damaged record only makes it unfinished', async () => {
  const step = new StepCache(newPath()).kept('model', { seed: 1 });
  const failing = step.run(async (folder) => {
    writeFileSync(join(folder, 'checkpoint'), '');
    throw new Error('killed');
  });
  await expect(failing).rejects.toThrow('killed');
  expect(step.result()).toBeUndefined();
  await step.run(async (folder) => readdirSync(folder));
  expect(step.result()).toEqual(['checkpoint']);
  writeFileSync(join(step.folder, 'step.json'), '["check');
  expect(step.result()).toBeUndefined();
});

test('kept steps outlast the entries that are dropped with age', async () => {
  const cache = new StepCache(newPath());
  const kept = cache.kept('model', 1);
  await kept.run(async () => 'done');
  const entry = await cache.step('model', 1, async () => {});
  for (const folder of [kept.folder, entry]) utimesSync(folder, 0, 0);
  await cache.step('model', 2, async () => {});
  expect([kept.result(), existsSync(entry)]).toEqual(['done', false]);
});
