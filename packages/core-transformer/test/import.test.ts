import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { Random } from '@honyaku/common';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { askOracle, hasPython } from '../../../tools/test-support.js';
import { importMarian, loadModel, ModelScorer, ModelTranslator } from '../src/index.js';
import { splitLine } from '../src/search/long-lines.js';
import { dev, newPath, records, run } from './support.js';

const pairs = [
  ...dev.slice(0, 4).map(({ source, target }) => ({ source, target })),
  { source: 'ＡＢ　ｶﾞ😀😀 です', target: 'Él  ﬁts?' },
];
const opus = { activation_function: 'swish', scale_embedding: true };
const cases = {
  'OPUS-MT in the old PyTorch format': { config: opus, format: 'old', dtype: 'float32', pairs },
  'half precision in the zip format': {
    config: { ...opus, activation_function: 'relu' },
    format: 'zip',
    dtype: 'float16',
    pairs,
  },
  'safetensors with language tokens': {
    config: opus,
    format: 'safetensors',
    dtype: 'float32',
    languageTokens: ['>>fra<<', '>>cmn_Hans<<'],
    pairs: pairs.map((pair, i) => ({ ...pair, source: ['>>fra<< ', '>>cmn_Hans<<', ''][i % 3] + pair.source })),
  },
  'separate vocabularies, unscaled, in bfloat16': {
    config: { activation_function: 'silu', scale_embedding: false, share_encoder_decoder_embeddings: false },
    format: 'safetensors',
    dtype: 'bfloat16',
    pairs,
  },
};
const models = Object.values(cases).map((model) => ({ ...model, folder: newPath() }));
const [old, zip, multilingual] = models.map(({ folder }) => folder);

async function imported(name, options = {}) {
  const out = newPath();
  await importMarian(name, out, options);
  return { ...(await loadModel(out)), out };
}

function copyOf(folder, to = newPath()) {
  cpSync(folder, to, { recursive: true });
  return to;
}

async function refusal(name, options = {}) {
  const out = newPath();
  const error = await importMarian(name, out, options).catch((error) => error);
  expect(error).toMatchObject({ name: 'HonyakuError', message: expect.not.stringContaining('\n') });
  expect(existsSync(out)).toBe(false);
  return error.message;
}

const editJson = (change) => (path) =>
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...change }));

describe.runIf(hasPython())('importing a Marian model', () => {
  let answers;
  beforeAll(() => {
    const scratch = newPath();
    mkdirSync(scratch);
    const [source, target] = ['source', 'target'].map((side) => records.slice(0, 600).map((record) => record[side]));
    answers = askOracle('transformers_marian.py', { scratch, source, target, models });
  }, 180_000);

  test.each(Object.keys(cases).map((name, index) => [name, index]))(
    'gives the ids and log-probabilities of transformers: %s',
    async (_, index) => {
      const model = await imported(models[index].folder);
      expect(model.network.languages).toBe('ja-en');
      const scorer = new ModelScorer(model);
      const scores = await scorer.score(models[index].pairs).finally(() => scorer.dispose());
      models[index].pairs.forEach((pair, i) => {
        for (const [side, tokenizer] of Object.entries<any>(model.network.tokenizers))
          expect([...tokenizer.encode(pair[side]), tokenizer.eosId]).toEqual(answers[index][i][side]);
        expect(Math.abs(scores[i].logProbability - answers[index][i].logProbability)).toBeLessThan(1e-3);
      });
    },
  );

  test('it fine-tunes, and then translates better', async () => {
    const parent = await imported(old);
    const tuned = await run({ from: parent.out, training: { maxSteps: 40, learningRate: 0.02, validateEvery: 40 } });
    const steps = tuned.ofType('step').map(({ losses }) => losses.translation);
    expect(steps.at(-1)).toBeLessThan(0.7 * steps[0]);
    const model = await loadModel(tuned.out);
    expect(model.network.tokenizers.target.serialize()).toBe(parent.network.tokenizers.target.serialize());
    const translator = new ModelTranslator(model);
    const [{ text }] = await translator.translate([dev[0].source]).finally(() => translator.dispose());
    expect(text).toMatch(/^[\w ,.?']+$/);
  });

  test('a language token is checked, and may be fixed', async () => {
    const { network, lengths } = await imported(multilingual);
    const { tokenizers } = network;
    const { parts } = splitLine('>>fra<< 猫です。犬です。', tokenizers.source, lengths.source);
    expect(parts.map(({ ids }) => tokenizers.source.piece(ids[0]))).toEqual(['>>fra<<', '>>fra<<']);
    expect(() => tokenizers.source.encode('>>deu<< 猫')).toThrow(
      /no language >>deu<<; use one of >>cmn_Hans<< >>fra<</,
    );
    expect(tokenizers.target.reserved.has('>>fra<<')).toBe(true);
    const fixed = (await imported(multilingual, { languageToken: 'fra' })).network;
    expect(fixed.tokenizers.source.encode('猫です')).toEqual(tokenizers.source.encode('>>fra<< 猫です'));
    expect(fixed.languages).toBe('ja-fra');
    expect(await refusal(multilingual, { languageToken: 'deu' })).toMatch(/use one of cmn_Hans, fra/);
  });

  test.each([
    ['config.json', editJson({ model_type: 't5' }), /only Marian/],
    ['config.json', editJson({ activation_function: 'gelu' }), /only relu and swish/],
    ['config.json', editJson({ decoder_ffn_dim: 64 }), /same heads and feed-forward/],
    ['config.json', editJson({ d_model: 64 }), /config.json makes it \[\d+, 64\]/],
    ['config.json', editJson({ decoder_layers: 1 }), /decoder.layers.1.*not as in a plain Marian/],
    ['config.json', editJson({ decoder_layers: 3 }), /lacks model.decoder.layers.2/],
    ['config.json', editJson({ d_model: 8192, encoder_layers: 100 }), /over the limit of 2047 MB/],
    ['config.json', editJson({ vocab_size: 1e12 }), /vocab_size: too big/],
    ['config.json', (path) => truncateSync(path, 2 ** 27), /over the limit of 64 MB/],
    ['vocab.json', editJson({ extra: 1e6 }), /past the \d+ embeddings/],
    ['vocab.json', (path) => truncateSync(path, 50), /not JSON/],
    ['source.spm', rmSync, /has no source.spm/],
    ['pytorch_model.bin', rmSync, /no model.safetensors or pytorch_model.bin/],
    ['pytorch_model.bin', (path) => truncateSync(path, 50_000), /cut short/],
    [
      'pytorch_model.bin',
      (path) => writeFileSync(path, 'version https://git-lfs.github.com/spec/v1\n'),
      /git lfs pull/,
    ],
    ['pytorch_model.bin', (path) => writeFileSync(path, '\x80\x02cos\ngetcwd\n)R.', 'latin1'), /asks for "os.getcwd"/],
    ['pytorch_model.bin', (path) => writeFileSync(path, 'N'.repeat(2e6)), /pickle is too long/],
    [
      'target.spm',
      (path) => (rmSync(path), symlinkSync(join(zip, 'target.spm'), path)),
      /leads out of the model folder/,
    ],
  ])('a fault in %s is named in one line (%#)', async (name, damage, message) => {
    const folder = copyOf(old);
    damage(join(folder, name));
    expect(await refusal(folder)).toMatch(message);
  });

  test.each(['old', 'zip'])('a changed byte in the %s format gives a model or one line', async (format) => {
    const folder = copyOf({ old, zip }[format]);
    const path = join(folder, 'pytorch_model.bin');
    const bytes = readFileSync(path);
    const random = new Random(1, format);
    const outcomes = [];
    for (let round = 0; round < 15; round++) {
      writeFileSync(path, bytes.with(Math.floor(random.uniform() * 8000), Math.floor(random.uniform() * 256)));
      outcomes.push(await importMarian(folder, newPath()).catch((error) => `${error.name} ${error.message}`));
    }
    const failures = outcomes.filter((outcome) => typeof outcome === 'string');
    expect(failures.length).toBeGreaterThan(5);
    for (const failure of failures) expect(failure).toMatch(/^HonyakuError [^\n]+$/);
  });

  test("a snapshot in the hub's cache imports through its links", async () => {
    const cache = newPath();
    const snapshot = copyOf(old, join(cache, 'models--a--b/snapshots/123'));
    const moveAndLink = (path, link) => {
      const to = join(dirname(path), link);
      mkdirSync(dirname(to), { recursive: true });
      renameSync(path, to);
      symlinkSync(link, path);
    };
    for (const name of readdirSync(snapshot)) moveAndLink(join(snapshot, name), `../../blobs/${name}`);
    moveAndLink(join(cache, 'models--a--b/blobs/pytorch_model.bin'), '../../blobs/12/34');
    expect((await imported(snapshot)).weights).toEqual((await imported(old)).weights);
    moveAndLink(join(cache, 'blobs/12/34'), '../../elsewhere');
    expect(await refusal(snapshot)).toMatch(/leads out/);
  });

  test('a name is downloaded from the hub', async () => {
    const tokens = new Set();
    const hub = createServer(({ url, headers }, response) => {
      tokens.add(headers.authorization);
      const [, model, file] = /^\/(.*)\/resolve\/v%2F1\/(.*)/.exec(url) ?? [];
      const path = join(old, file ?? url.slice('/blob/'.length));
      if (!existsSync(path)) response.writeHead(404).end();
      else if (model === 'org/cut')
        response.writeHead(200, { 'content-length': 1e6 }).write('{', () => response.destroy());
      else if (model === 'org/huge') response.writeHead(200, { 'content-length': 1e12 }).write('{');
      else if (model) response.writeHead(model === 'org/model' ? 302 : 401, { location: `/blob/${file}` }).end();
      else response.end(readFileSync(path));
    }).listen(0, '127.0.0.1');
    await once(hub, 'listening');
    onTestFinished(() => void (hub.close().closeAllConnections(), vi.unstubAllEnvs()));
    vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${hub.address().port}/`).stubEnv('HF_TOKEN', 'made-up');
    const options = { revision: 'v/1' };
    expect((await imported('org/model', options)).weights).toEqual((await imported(old)).weights);
    expect([...tokens]).toEqual(['Bearer made-up']);
    expect(await refusal('org/other', options)).toMatch(/is no folder, and .* \(401\); check the name/);
    expect(await refusal('org/cut', options)).toMatch(/Cannot download org\/cut\/config.json/);
    expect(await refusal('org/huge', options)).toMatch(/over the limit/);
    expect(await refusal('../no/folder')).toMatch(/does not exist; name a folder/);
  });

  test('it writes over nothing', async () => {
    await expect(importMarian(old, old)).rejects.toThrow(/already holds/);
  });
});
