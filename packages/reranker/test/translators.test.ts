import { existsSync, readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { inspect } from 'node:util';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { commandTranslator, functionTranslator, httpTranslator, manage } from '../src/index.js';
import { scratch, serve, texts, upper } from './support.js';

const quick = { backoffSeconds: 0.001 };
const never = () => new Promise(() => {});

describe('calls', () => {
  test('each line is sent once, within the limits of a batch, and comes back in its place', async () => {
    const lines = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', ' ', '猫'), maxLength: 4 }), { maxLength: 30 });
    const size = fc.integer({ min: 1, max: 6 });
    const property = fc.property(
      lines,
      lines,
      size,
      size,
      size,
      async (a, b, batchLines, batchCharacters, concurrency) => {
        const send = vi.fn(upper);
        const translator = functionTranslator(send, { batchLines, batchCharacters, concurrency });
        const replies = await Promise.all([translator.translate(a), translator.translate(b)]);
        expect(replies.map(texts)).toEqual([a, b].map((own) => upper(own).map((line) => (line.trim() ? line : ''))));
        const batches = send.mock.calls.map(([batch]) => batch);
        expect(batches.flat()).toEqual([...new Set([...a, ...b])].filter((line) => line.trim()));
        for (const batch of batches.filter(({ length }) => length > 1)) {
          expect(batch.length <= batchLines && batch.join('').length <= batchCharacters).toBe(true);
        }
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test('a translator that dies keeps its finished batches, even those still under way', async () => {
    const options = { cache: scratch(), name: 'one', batchLines: 1, concurrency: 2, retries: 0 };
    const dying = async ([line]) => (line === 'b' ? Promise.reject(new Error('gone')) : setTimeout(20, ['猫']));
    await expect(functionTranslator(dying, options).translate(['a', 'b', 'c'])).rejects.toThrow(/failed \(gone\)/);
    const send = vi.fn(upper);
    expect(texts(await functionTranslator(send, options).translate(['a', 'b', 'c']))).toEqual(['猫', 'B', 'C']);
    expect(send).toHaveBeenCalledTimes(2);
    expect(texts(await functionTranslator(upper, { ...options, name: 'two' }).translate(['a']))).toEqual(['A']);
    expect(() => functionTranslator(upper, { cache: options.cache })).toThrow(/give it a "name"/);
  });

  test('a cache that was cut short loses one entry', async () => {
    const options = { cache: scratch(), name: 'one' };
    const first = functionTranslator(upper, options);
    await first.translate(['a', '猫']);
    truncateSync(first.kept.path, statSync(first.kept.path).size - 4);
    const send = vi.fn(upper);
    for (const _ of [1, 2])
      expect(texts(await functionTranslator(send, options).translate(['a', '猫'])), `${_}`).toEqual(['A', '猫']);
    expect(send.mock.calls.map(([batch]) => batch)).toEqual([['猫']]);
  });

  test('a reply with the wrong number of lines is an error, and is not cached or tried again', async () => {
    const send = vi.fn(() => ['one']);
    const translator = functionTranslator(send);
    await expect(translator.translate(['a', 'b'])).rejects.toThrow(/gave 1 lines for 2/);
    expect([send.mock.calls.length, translator.kept.count]).toEqual([1, 0]);
  });

  test('the cap is checked before anything is sent, and counts retries', async () => {
    const send = vi.fn(() => Promise.reject(new Error('busy')));
    const translator = functionTranslator(send, { ...quick, maxCharacters: 5, batchLines: 1 });
    await expect(translator.translate(['abc', 'def'])).rejects.toThrow(/6 more would pass its cap of 5/);
    expect(send).not.toHaveBeenCalled();
    await expect(translator.translate(['😀😀'])).rejects.toThrow(/has been sent 4 characters/);
  });

  test('a function that never answers is timed out, or cancelled', async () => {
    const send = vi.fn(never);
    await expect(
      functionTranslator(send, { ...quick, timeoutSeconds: 0.01, retries: 2 }).translate(['a']),
    ).rejects.toThrow(/took over 0.01 s/);
    expect(send.mock.calls.map(([, signal]) => signal.aborted)).toEqual([true, true, true]);
    const signal = AbortSignal.timeout(10);
    await expect(functionTranslator(never).translate(['a'], { signal })).rejects.toMatchObject({
      name: 'TimeoutError',
    });
  });

  test("a model's conditions are part of the key, and other translators refuse them", async () => {
    const model = manage({
      translate: async (requests) => requests.map(({ tags }) => ({ text: tags.style, score: -1 })),
    });
    const requests = ['plain', 'polite'].map((style) => ({ source: 'a', tags: { style } }));
    expect(await model.translate(requests)).toEqual([
      { text: 'plain', score: -1 },
      { text: 'polite', score: -1 },
    ]);
    await expect(functionTranslator(upper).translate(requests)).rejects.toThrow(/takes no "tags"/);
  });
});

describe('a command', () => {
  test('gets each sentence as one line of text', async () => {
    const lines = ['$(echo x); 猫', 'a\rb\nc'];
    expect(texts(await commandTranslator('cat').translate(lines))).toEqual([lines[0], 'a b c']);
  });

  test.each([
    ['head -1; exit 3 # key-1234', /ended with status 3 after 1 of 2 lines/],
    ['echo Loading; cat # key-1234', /gave 3 lines for 2/],
    ['yes 2>&- # key-1234', /far more than 2 lines/],
    ['./missing key-1234 2>/dev/null', /cannot be run/],
  ])('%s fails without showing itself', async (command, message) => {
    const error = await commandTranslator(command, quick)
      .translate(['a', 'b'])
      .catch((error) => error);
    expect(error.message).toMatch(message);
    expect(inspect(error)).not.toContain('key-1234');
  });

  test('is tried again', async () => {
    const translator = commandTranslator('test -e tried && cat || { touch tried; exit 1; }', {
      ...quick,
      cwd: scratch(),
    });
    expect(texts(await translator.translate(['a']))).toEqual(['a']);
  });

  test('is stopped with all its children when its time is up', async () => {
    const cwd = scratch();
    const translator = commandTranslator('(sleep 0.3; touch alive) | cat', { cwd, timeoutSeconds: 0.05, retries: 0 });
    await expect(translator.translate(['a'])).rejects.toThrow(/took over/);
    await setTimeout(500);
    expect(existsSync(join(cwd, 'alive'))).toBe(false);
  });
});

describe('a service', () => {
  const apiKey = 'secret-key-1234';
  const options = { ...quick, languages: 'zh_Hant-en', apiKey };

  test('is asked as LibreTranslate expects, and its key stays out of the cache and of dumps', async () => {
    const [{ url, requests }, cache] = [await serve(), scratch()];
    const translator = httpTranslator(url, { ...options, cache });
    expect(texts(await translator.translate(['a', 'b']))).toEqual(['A', 'B']);
    await httpTranslator(url, { ...options, cache, apiKey: 'another' }).translate(['a']);
    expect(requests).toEqual([
      { path: '/translate', q: ['a', 'b'], source: 'zh-Hant', target: 'en', format: 'text', api_key: apiKey },
    ]);
    const { path } = translator.kept;
    expect(inspect([translator, readdirSync(cache), readFileSync(path, 'utf8')], { depth: 9 })).not.toContain(apiKey);
    expect(statSync(path).mode & 0o077).toBe(0);
  });

  test('is tried again when it is busy, after as long as it asks', async () => {
    const { url } = await serve(
      (_, count) =>
        [
          [503, {}],
          [429, {}, { 'retry-after': '1' }],
        ][count - 1],
    );
    const began = performance.now();
    expect(texts(await httpTranslator(url, options).translate(['a']))).toEqual(['A']);
    expect(performance.now() - began).toBeGreaterThan(990);
  });

  test.each([
    [[403, { error: `Invalid key\n${apiKey}` }], /answered 403 \(Invalid key …\); check the key/],
    [[307, {}, { location: '/elsewhere' }], /answered 307; give the address/],
    [[429, {}, { 'retry-after': '86400' }], /answered 429/],
    [[200, { translatedText: [] }], /gave 0 lines for 1/],
    [[200, '<html>'], /gave no list "translatedText"/],
  ])('that answers %j is asked once', async (reply, message) => {
    const { url, requests } = await serve(() => reply);
    const error = await httpTranslator(`${url}/v1/${apiKey}`, options)
      .translate(['a'])
      .catch((error) => error);
    expect([error.message, requests.length]).toEqual([expect.stringMatching(message), 1]);
    expect(inspect(error)).not.toContain(apiKey);
  });

  test('that repeats its address in an error shows no key from the path or the query', async () => {
    const path = '/path-key-1234/translate?key=query%2Bkey-1234';
    const { url } = await serve(() => [404, { error: `No route ${path}, ${decodeURIComponent(path)}` }]);
    await expect(httpTranslator(url + path, { languages: 'ja-en' }).translate(['a'])).rejects.toThrow(
      '(No route /…/translate?key=…, /…/translate?key=…)',
    );
  });

  test('that hangs is timed out, and one with a key has a cap by default', async () => {
    const { url } = await serve(never);
    const translator = httpTranslator(url, { ...options, timeoutSeconds: 0.05, retries: 0 });
    await expect(translator.translate(['a'])).rejects.toThrow(/took over 0.05 s/);
    await expect(translator.translate(['a'.repeat(1e6)])).rejects.toThrow(/cap of 1000000/);
    expect(() => httpTranslator(url.replace('//', '//me:word@'), options)).toThrow(/hold no password/);
  });
});
