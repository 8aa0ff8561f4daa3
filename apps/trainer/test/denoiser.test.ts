import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository } from '../../../tools/test-support.js';
import { openParaphraser, paraphraserSchema } from '../src/paraphrasers.js';
import { corpus, expectOneLine, expectSuccess, honyaku, inFolder, records, set, small, write } from './support.js';

const dev = records.slice(0, 4);
write('dev.tsv', dev.map(({ source, target }) => `${source}\t${target}\n`).join(''));
const quick = [...small, '--max-steps', '2', ...set('data.denoise.decoding={ beam: 1, maxLength: 4 }')];
const command = ['denoiser', ...corpus, '--dev', 'dev.tsv', '--languages', 'ja-en', ...quick];
const fileOf = (...path) => readFileSync(inFolder(...path), 'utf8');
let reverse;

test('trains a reverse model and then a model of the source language alone, each once', () => {
  const { stderr } = expectSuccess(honyaku([...command, '--out', 'denoiser']));
  [, reverse] = /Training the reverse model, in (.+)/.exec(stderr);
  expect(JSON.parse(readFileSync(`${reverse}/config.json`, 'utf8')).languages).toBe('en-ja');
  expect(JSON.parse(fileOf('denoiser', 'config.json')).languages).toBe('ja-ja');
  expect(fileOf('denoiser', 'tokenizer.json')).toContain('ました');

  // The model that it trained, named as the user's own, leads to the same pairs and so to the same run.
  const again = expectSuccess(honyaku([...command, '--out', 'denoiser', '--reverse', reverse]));
  expect(again.stderr).toMatch(/nothing to do/);
  expect(again.stderr).not.toMatch(/Translating|Training the/);

  const wrongWay = honyaku([...command, '--out', 'other', '--reverse', 'denoiser']);
  expectOneLine(wrongWay, /denoiser translates ja-ja; name a model for en-ja/);
});

test('the denoiser and a multilingual model each paraphrase, and they combine', async () => {
  execFileSync('tar', ['-xzf', join(repository, 'packages/pretrained/test/models.tar.gz'), '-C', inFolder()]);
  const denoiser = { model: inFolder('denoiser') };
  const multilingual = { model: inFolder('m2m100'), language: 'ja' };
  async function paraphrases(settings) {
    const paraphraser = await openParaphraser(paraphraserSchema.parse(settings), { threads: 1, device: 'cpu' });
    const [found, blank] = await paraphraser.paraphrase(['いちさん', ''], 2).finally(() => paraphraser.dispose());
    expect(blank).toEqual([]);
    return found.map(({ text }) => text);
  }
  const [denoised, reworded] = [await paraphrases({ denoiser }), await paraphrases({ multilingual })];
  expect(reworded).toEqual(Array(2).fill(expect.stringMatching(/^(?!いちさん$)\p{sc=Hiragana}+$/u)));
  expect(await paraphrases({ denoiser, multilingual })).toEqual([denoised[0], reworded[0]]);
  await expect(paraphrases({ denoiser: { model: reverse } })).rejects.toThrow(
    /translates en-ja, so it cannot paraphrase/,
  );
});
