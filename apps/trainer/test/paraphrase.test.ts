import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { sizeOfShape } from '@honyaku/engine';
import { DEFAULT_MASKED_MODEL } from '@honyaku/paraphrase';
import { beforeAll, describe, expect, it } from 'vitest';
import { writeSafetensors } from '../../../packages/core-transformer/src/storage/safetensors.js';
import { repository } from '../../../tools/test-support.js';
import { expectOneLine, expectSuccess, folder, honyaku, inFolder, write } from './support.js';

it('names the flag at fault', () =>
  expectOneLine(honyaku(['paraphrase', '--unprotect', 'names'], 'a\n'), /--unprotect: .*numbers/));

/** Puts in the cache, as the default model, a BERT of one layer whose every weight is 1. */
function cacheDefaultModel() {
  const pieces = '[UNK] [CLS] [SEP] [MASK] 日 年 was got for mail'.split(' ');
  const layer = (...names) => names.map((name) => `bert.encoder.layer.0.${name}`);
  const outputs = [...layer('attention.output', 'output'), 'cls.predictions.transform'];
  const linears = [
    ...layer('attention.self.query', 'attention.self.key', 'attention.self.value', 'intermediate.dense'),
    ...outputs.map((name) => `${name}.dense`),
  ];
  const norms = [...outputs, 'bert.embeddings'].map((name) => `${name}.LayerNorm`);
  const tables = Object.entries({ word: 10, position: 64, token_type: 1 });
  const shapes = [
    ...tables.map(([name, rows]) => [`bert.embeddings.${name}_embeddings.weight`, [rows, 2]]),
    ...[...linears, ...norms].map((name) => [`${name}.weight`, norms.includes(name) ? [2] : [2, 2]]),
    ...[...linears, ...norms].map((name) => [`${name}.bias`, [2]]),
    ['cls.predictions.bias', [10]],
  ];
  const tensors = shapes.map(([name, shape]) => [name, { shape, data: new Float32Array(sizeOfShape(shape)).fill(1) }]);
  const model = `cache/hub/${DEFAULT_MASKED_MODEL}`;
  const sizes = {
    vocab_size: 10,
    max_position_embeddings: 64,
    hidden_size: 2,
    num_hidden_layers: 1,
    num_attention_heads: 1,
  };
  write(`${model}/config.json`, JSON.stringify({ ...sizes, hidden_act: 'gelu' }));
  write(`${model}/tokenizer_config.json`, '{}');
  write(`${model}/vocab.txt`, pieces.join('\n'));
  return writeSafetensors(inFolder(model, 'model.safetensors'), Object.fromEntries(tensors));
}

describe('with the default model', () => {
  beforeAll(cacheDefaultModel);

  it('trains vectors, and paraphrases each line with them', () => {
    expectSuccess(honyaku(['vectors', 'train.en', '--out', 'en.bin', '--dimensions', '8', '--threads', '1']));
    const lines = ['Ann  sent 2 letters to {name}.', '', 'a '.repeat(600)];
    const flags = ['-k', '3', '--vectors', 'en.bin', '--names', write('names', '\uFEFFann\r\n\r\n'), '--device', 'cpu'];
    const { stdout, stderr } = expectSuccess(honyaku(['paraphrase', ...flags, '--threads', '1'], lines.join('\r\n')));
    const results = stdout.trimEnd().split('\n').map(JSON.parse);
    expect(results.map(({ source, paraphrases }) => [source, paraphrases.length])).toEqual(
      lines.map((line, n) => [line, n === 0 ? 3 : 0]),
    );
    for (const { text, score, probability, cosine } of results[0].paraphrases) {
      expect(text).toMatch(/^Ann {2}\S+ 2 \S+ \S+ \{name\}\.$/);
      expect([score, cosine === 0]).toEqual([probability + cosine, false]);
    }
    expect(stderr).toMatch(/^honyaku: "a a .* is too long[^\n]+\n$/);
  });

  it("runs the package's example", () => {
    const [, example] = /```js\n(.*?)```/s.exec(
      readFileSync(join(repository, 'packages/paraphrase/README.md'), 'utf8'),
    );
    write('ja.vec', '時期 1 0\n日 1 0\n');
    symlinkSync(join(repository, 'node_modules'), inFolder('node_modules'));
    const options = { cwd: folder, env: { ...process.env, HONYAKU_CACHE: inFolder('cache') }, encoding: 'utf8' };
    const { stdout } = expectSuccess(spawnSync(process.execPath, [write('example.mjs', example)], options));
    expect(stdout).toMatch(/^サービスの開始日は3月です。 1\.\d+\n(サービス.*3月.*\n){4}$/);
  });
});
