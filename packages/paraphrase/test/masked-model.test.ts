import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readStateDict } from '@honyaku/core-transformer';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { askOracle, hasMbert, hasPython, mbert } from '../../../tools/test-support.js';
import { openMaskedModel, WordParaphraser } from '../src/index.js';
import { graphOfOnnx } from '../src/onnx/from-onnx.js';
import { narrowToMasks } from '../src/onnx/narrow.js';

const folder = mkdtempSync(join(tmpdir(), 'honyaku-masked-'));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

// Model-written. The word between the bars is masked.
const marked = [
  'The meeting will |start| soon.',
  'She sent him a long |letter| yesterday.',
  'He will |send| it soon.',
  '|The| letter was long.',
  '|手紙|を彼に送った。',
  '会議は|もうすぐ|始まります。',
].map((line) => line.split('|'));
const requests = marked.map(([before, word, after]) => ({
  text: before + word + after,
  gaps: [{ start: before.length, end: before.length + word.length }],
}));
const COUNT = 8;

describe.runIf(hasPython())('masked language models', () => {
  let answers;
  beforeAll(() => {
    const text = requests.map(({ text }) => text).join(' ');
    const texts = marked.map(([before, , after]) => [before, after]);
    answers = askOracle('transformers_masked.py', { folder, text, texts, real: existsSync(mbert) && mbert });
  });

  const open = (name, options = {}) =>
    openMaskedModel(name === 'real' ? mbert : join(folder, name), { threads: 1, readStateDict, ...options });

  async function fill(name, options = {}, wanted = requests) {
    const model = await open(name, options);
    const fillers = await model.fill(wanted, COUNT);
    await model.dispose();
    return fillers.map(([first]) => first);
  }

  /** transformers' likeliest tokens that are whole words, and not the masked one. */
  const expected = (name, n) =>
    answers[name][n]
      .filter(([token]) => (name === 'roberta' ? /^Ġ[a-zA-Z]+$/ : /^\p{L}+$/u).test(token))
      .map(([token, probability]) => [token.replace('Ġ', ''), probability])
      .filter(([word]) => word.toLowerCase() !== marked[n][1].toLowerCase())
      .slice(0, COUNT);

  function expectAsTransformers(name, found) {
    found.forEach((fillers, n) => {
      // An uncased model's fillers take the word's capital.
      const cased = (word) => (name === 'half' && n === 3 ? word[0].toUpperCase() + word.slice(1) : word);
      expect(fillers.map(({ word }) => word)).toEqual(expected(name, n).map(([word]) => cased(word)));
      expect(fillers).toHaveLength(COUNT);
      expected(name, n).forEach(([, probability], i) => expect(fillers[i].probability / probability).toBeCloseTo(1, 3));
    });
  }

  it.each(['onnx', 'distilbert', 'roberta', 'half', 'japanese'])('fills as transformers does: %s', async (name) =>
    expectAsTransformers(name, await fill(name)),
  );

  it.runIf(hasMbert())('fills as transformers does with multilingual BERT', async () =>
    expectAsTransformers('real', await fill('real')),
  );

  it.each(['onnx', 'distilbert', 'half'])('stays close in int8, whatever the batch: %s', async (name) => {
    const found = await fill(name, { int8: true });
    const errors = found.flatMap((fillers, n) => {
      const exact = new Map(answers[name][n]);
      return fillers.map(({ word, probability }) =>
        Math.abs(probability / (exact.get(word) ?? exact.get(word.toLowerCase())) - 1),
      );
    });
    expect(Math.max(...errors)).toBeGreaterThan(1e-3);
    expect(Math.max(...errors)).toBeLessThan(0.2);
    expect(await fill(name, { int8: true }, [requests[0]])).toEqual([found[0]]);
  });

  it.each(['onnx', 'distilbert', 'roberta'])("narrows %s from the last layer's attention on", async (name) => {
    const builder = await graphOfOnnx(join(folder, name, 'onnx/model.onnx'));
    narrowToMasks(builder, new Float32Array(1));
    const { node: nodes } = builder.graph;
    const narrow = new Set(['masked']);
    for (const { input, output } of nodes) if (input.some((name) => narrow.has(name))) narrow.add(output[0]);
    // Attention's output, the two of the feed-forward layer, the head's own, and the vocabulary's.
    expect(nodes.filter(({ opType, input }) => opType === 'MatMul' && narrow.has(input[0]))).toHaveLength(5);
  });

  it("reads the user's [MASK] as text", async () => {
    const at = (text) => ({ text, gaps: [{ start: text.length - 4, end: text.length }] });
    const [literal, spaced] = await fill('onnx', {}, [
      at('The [MASK] [SEP] was long'),
      at('The [ MASK ] [ SEP ] was long'),
    ]);
    expect(literal).toEqual(spaced);
  });

  it.each(['onnx', 'roberta'])('gives no paraphrase past the limit of %s, and some up to it', async (name) => {
    const model = await open(name);
    const tooLong = [];
    const paraphraser = new WordParaphraser(model, { onTooLong: (sentence) => tooLong.push(sentence) });
    const ofLength = (dots) => `soon${' .'.repeat(dots)}`;
    const longest = [...Array(64).keys()].findLast((dots) => model.fits(ofLength(dots)));
    const sentences = [ofLength(longest), ofLength(longest + 1), '猫'.repeat(2e6), '', ' ', '…'];
    expect((await paraphraser.paraphrase(sentences, 2)).map(({ length }) => length)).toEqual([2, 0, 0, 0, 0, 0]);
    expect(tooLong).toEqual(sentences.slice(1, 3));
  });

  it.each([
    ['half', 'model.safetensors', (path) => truncateSync(path, 9000), /Cannot load .*safetensors.*cut short/],
    ['half', 'model.safetensors', (path) => writeFileSync(path, 'version https://git-lfs'), /Git LFS pointer/],
    ['half', 'model.safetensors', rmSync, /has no model.safetensors or onnx\/model.onnx/],
    ['half', 'vocab.txt', (path) => writeFileSync(path, '[UNK]\ncat\n'), /has no mask token/],
    ['half', 'config.json', (path) => writeFileSync(path, '{'), /config.json is damaged/],
    ['onnx', 'onnx/model.onnx', (path) => truncateSync(path, 9000), /Cannot load .*model.onnx/],
    ['onnx', 'tokenizer.json', (path) => writeFileSync(path, '{"model":{}}'), /tokenizer.json is damaged/],
  ])('names the fault in %s/%s', async (name, file, damage, message) => {
    rmSync(join(folder, 'damaged'), { recursive: true, force: true });
    cpSync(join(folder, name), join(folder, 'damaged'), { recursive: true });
    damage(join(folder, 'damaged', file));
    await expect(open('damaged')).rejects.toMatchObject({
      name: 'HonyakuError',
      message: expect.stringMatching(message),
    });
  });

  it('downloads a hub model once, and keeps no part of a broken download', async () => {
    let breaks = true;
    const asked = [];
    const server = createServer(({ url }, response) => {
      asked.push(url);
      const [, , name, , , ...file] = url.split('/');
      const path = join(folder, name, ...file);
      if (!existsSync(path)) return response.writeHead(404).end();
      if (!(breaks && path.endsWith('.onnx'))) return response.end(readFileSync(path));
      response.writeHead(200, { 'content-length': 1e6 }).write('start', () => response.destroy());
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${server.address().port}`);
    vi.stubEnv('HF_TOKEN', '');
    vi.stubEnv('HONYAKU_CACHE', join(folder, 'cache'));
    try {
      await expect(openMaskedModel('some/absent')).rejects.toThrow(/some\/absent is no folder.*404/);
      await expect(openMaskedModel('some/onnx')).rejects.toThrow(/Cannot download some\/onnx\/onnx\/model.onnx/);
      expect(readdirSync(join(folder, 'cache/hub/some/onnx/onnx'))).toEqual([]);
      breaks = false;
      await openMaskedModel('some/onnx');
      await openMaskedModel('some/half');
      asked.length = 0;
      await openMaskedModel('some/half');
      const fillers = await (await openMaskedModel('some/onnx')).fill(requests, COUNT);
      expectAsTransformers('onnx', fillers.flat());
      expect(asked).toEqual([]);
    } finally {
      server.close();
    }
  });
});

it('refuses a model that is not there', async () => {
  await expect(openMaskedModel(join(folder, 'absent'))).rejects.toThrow(/absent does not exist/);
});
