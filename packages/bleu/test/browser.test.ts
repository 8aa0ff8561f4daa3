import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import * as inNode from '@honyaku/bleu';
import { build } from 'esbuild';
import { expect, it, vi } from 'vitest';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

it('the built package bundles for a browser, and runs with nothing of Node', async () => {
  const { outputFiles, warnings } = await build({
    entryPoints: [here('../dist/index.js')],
    tsconfigRaw: {},
    bundle: true,
    platform: 'browser',
    globalName: 'honyaku',
    define: { 'import.meta.url': '"https://app.example/dist/bundle.js"' },
    write: false,
  });
  expect(warnings).toEqual([]);
  const fetch = vi.fn(async () => new Response(readFileSync(here('../../segment/dist/ipadic.bin'))));
  const inBrowser = runInNewContext(`${outputFiles[0].text}; honyaku`, { fetch, URL, TextDecoder, console });

  const english = [['the cat sat on a mat', 'it rains'], [['the cat sat on the mat', 'it is raining']]];
  for (const name of ['corpusBleu', 'corpusChrf', 'corpusTer', 'corpusRibes']) {
    expect(inBrowser[name](...english)).toEqual((inNode as any)[name](...english));
  }
  expect(fetch).not.toHaveBeenCalled();

  const japanese: [string[], string[][]] = [['猫が敷物の上に座った。'], [['猫がマットの上に座った。']]];
  expect(() => inBrowser.corpusBleu(...japanese, { tokenize: 'ja-mecab' })).toThrow(/dictionary is not loaded/);
  const tokenize = await inBrowser.loadTokenizer('ja-mecab');
  expect(inBrowser.corpusBleu(...japanese, { tokenize })).toEqual(
    inNode.corpusBleu(...japanese, { tokenize: 'ja-mecab' }),
  );
  expect(fetch.mock.calls.map(String)).toEqual(['https://app.example/dist/ipadic.bin']);
});
