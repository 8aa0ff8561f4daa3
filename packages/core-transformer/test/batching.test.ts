import { expect, onTestFinished, test, vi } from 'vitest';
import { BatchingTranslator, ModelTranslator } from '../src/index.js';
import { Gatherer } from '../src/search/gatherer.js';
import { Pool } from '../src/search/pool.js';
import { SearchWorker } from '../src/search/search-worker.js';
import { randomModel, records } from './support.js';

test('overlapping calls share batches in a worker, and get what they would get alone', async () => {
  const [model, options] = [randomModel(), { beam: 2, maxLength: 4 }];
  const sources = records.slice(0, 12).map(({ source }) => source);
  const expected = await new ModelTranslator(model, options).translate(sources);
  const search = vi.spyOn(SearchWorker.prototype, 'search');
  const translator = new BatchingTranslator(model, options, { threads: 1 });
  onTestFinished(() => translator.dispose());

  const faulty = translator.translate([{ source: '猫', tags: { a: 'b' } }]);
  const calls = Promise.all(sources.map((source) => translator.translate([source])));
  await expect(faulty).rejects.toThrow(/not trained with tags/);
  expect((await calls).flat()).toEqual(expected);
  expect(search).toHaveBeenCalledTimes(1);
  await expect(translator.translate(sources, { signal: AbortSignal.abort() })).rejects.toThrow(/aborted/);
});

test('a worker that has crashed is replaced', async () => {
  let started = 0;
  const pool = new Pool(1, () => ({
    crashes: started++ === 0,
    async search() {
      if (this.crashes) throw (this.failure = new Error('crash'));
      return [];
    },
  }));
  const outcomes = await Promise.allSettled([pool.search([]), pool.search([]), pool.search([])]);
  expect([outcomes.map(({ status }) => status), started]).toEqual([['rejected', 'fulfilled', 'fulfilled'], 2]);
});

function gathererOf(fails = () => false) {
  const batches = [];
  async function searchAmong(parts) {
    batches.push(parts.map(({ text }) => text).join(''));
    if (fails(batches.length)) throw new Error('broken');
    return new Map(parts.map((part) => [part, part.text]));
  }
  const gatherer = new Gatherer({ capacity: { batches: 1, parts: 3 }, searchAmong, dispose: async () => {} });
  const search = async (texts, signal?) =>
    [
      ...(
        await gatherer.search(
          [...texts].map((text) => ({ text, ids: [] })),
          signal,
        )
      ).values(),
    ].join('');
  return { batches, search, gatherer };
}

test('a short call does not wait for a long one', async () => {
  const { batches, search } = gathererOf();
  expect(await Promise.all([search('aaaaaaa'), search('b')])).toEqual(['aaaaaaa', 'b']);
  expect(batches).toEqual(['aba', 'aaa', 'aa']);
});

test('a call that is withdrawn or fails takes no more work, and the next is served', async () => {
  const { batches, search, gatherer } = gathererOf((count) => count === 2);
  const controller = new AbortController();
  const withdrawn = search('aaaaaa', controller.signal);
  queueMicrotask(() => controller.abort());
  await expect(withdrawn).rejects.toThrow(/aborted/);
  await expect(search('bbbbbb')).rejects.toThrow('broken');
  expect([await search('c'), batches]).toEqual(['c', ['aaa', 'bbb', 'c']]);
  await Promise.all([expect(search('d')).rejects.toThrow(/disposed/), gatherer.dispose()]);
});
