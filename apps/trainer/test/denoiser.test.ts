import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { corpus, expectOneLine, expectSuccess, honyaku, inFolder, records, set, small, write } from './support.js';

const dev = records.slice(0, 4);
write('dev.tsv', dev.map(({ source, target }) => `${source}\t${target}\n`).join(''));
const quick = [...small, '--max-steps', '2', ...set('data.denoise.decoding={ beam: 1, maxLength: 4 }')];
const command = ['denoiser', ...corpus, '--dev', 'dev.tsv', '--languages', 'ja-en', ...quick];
const fileOf = (...path) => readFileSync(inFolder(...path), 'utf8');

test('trains a reverse model and then a model of the source language alone, each once', () => {
  const { stderr } = expectSuccess(honyaku([...command, '--out', 'denoiser']));
  const [, reverse] = /Training the reverse model, in (.+)/.exec(stderr);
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
