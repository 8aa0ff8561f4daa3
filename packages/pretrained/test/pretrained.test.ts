import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { loadPretrained } from '../src/index.js';
import { findCode } from '../src/languages.js';

// tools/oracles/optimum_models.py made the models, and recorded what transformers says of them.
const folder = mkdtempSync(join(tmpdir(), 'honyaku-pretrained-'));
afterAll(() => rmSync(folder, { recursive: true }));
execFileSync('tar', ['-xzf', join(import.meta.dirname, 'models.tar.gz'), '-C', folder]);
const expected = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'));
const loaded = {};
const modelOf = (name) => (loaded[name] ??= loadPretrained(join(folder, name), { threads: 1 }));
const texts = ({ text, alternatives = [] }) => [text, ...alternatives.map((other) => other.text)];

describe.each(Object.keys(expected))('%s', (name) => {
  const cases = expected[name];
  const requests = cases.map(({ request }) => request);

  test('scores as transformers does, in a batch of mixed lengths and directions', async () => {
    const scores = await (await modelOf(name)).score([...requests, ...requests]);
    [...cases, ...cases].forEach(({ logProbability, tokens }, index) => {
      expect(scores[index].tokens).toBe(tokens);
      expect(scores[index].logProbability).toBeCloseTo(logProbability, 3);
    });
  });

  test("finds the translations of transformers' beam search, each with its forced-decoding score", async () => {
    const model = (await modelOf(name)).with({ beam: 4, nbest: 4, lengthPenalty: 0 });
    const translations = await model.translate(requests.map(({ source, direction }) => ({ source, direction })));
    expect(translations.map(texts)).toEqual(cases.map(({ best }) => [...new Set(best)]));
    const scores = await model.score(requests.map((request, i) => ({ ...request, target: translations[i].text })));
    scores.forEach(({ logProbability }, i) => expect(translations[i].score).toBeCloseTo(logProbability, 3));
  });
});

test('keeps blank lines, and translates a line sentence by sentence', async () => {
  const model = (await modelOf('mbart50')).with({ languages: 'ja-en' });
  const [both, blank, first, second] = await model.translate(['いちさん。ろく。', ' ', 'いちさん。', 'ろく。']);
  expect([both.text, blank.text]).toEqual([`${first.text} ${second.text}`, '']);
  expect(await model.translate([])).toEqual([]);
});

test("translates a sentence past the model's limit in parts, and refuses to score it", async () => {
  const model = (await modelOf('m2m100')).with({ languages: 'en-ja', beam: 1 });
  const source = 'one two '.repeat(200);
  expect((await model.translate([source]))[0].warnings[0]).toMatch(/translated in parts/);
  await expect(model.score([{ source, target: 'いち' }])).rejects.toThrow(
    /Pair 1 has \d+ tokens on a side.* takes 260/,
  );
});

test.each([
  ['m2m100', '__en__'],
  ['nllb', 'eng_Latn'],
  ['mbart50', '</s>'],
  ['marian', '</s>'],
])('%s reads %s in a sentence as text', async (name, token) => {
  const { family } = (await modelOf(name)).loaded;
  const unknown = family.source.encode('Ω').at(-1);
  const isText = (id) => id === unknown || !(family.vocabulary.banned.has(id) || id === family.vocabulary.eosId);
  expect(family.source.encode(`いち${token}に`).filter((id) => !isText(id))).toEqual([]);
});

test("finds a model's own code for a language", () => {
  const flores = ['jpn_Jpan', 'zho_Hant', 'zho_Hans', 'kor_Hang', 'arb_Latn', 'arb_Arab'];
  const found = ['ja', 'JA', 'ja_XX', 'zh', 'zh_TW', 'ko', 'ar', 'arb_Latn', 'en'].map((code) =>
    findCode(code, flores),
  );
  expect(found).toEqual([
    ...Array(3).fill('jpn_Jpan'),
    'zho_Hans',
    'zho_Hant',
    'kor_Hang',
    'arb_Arab',
    'arb_Latn',
    undefined,
  ]);
  expect(findCode('zh_TW', ['zh_CN'])).toBeUndefined();
});

test('names the cause of each mistake', async () => {
  const [m2m, marian] = [await modelOf('m2m100'), await modelOf('marian')];
  expect(() => m2m.with({ languages: 'jp-en' })).toThrow(/no language "jp"; its codes include ja, jv/);
  expect(() => m2m.with({ beam: 2, nbest: 3 })).toThrow(/nbest: it is more than the beam/);
  expect(() => marian.with({ languages: 'en-fr' })).toThrow(/translates only ja-mul/);
  await expect(m2m.translate(['いち'])).rejects.toThrow(/give "languages"/);
  await expect(marian.translate(['いち'])).rejects.toThrow(/several target languages/);
  await expect(m2m.translate([{ source: 'いち', tags: { style: 'news' } }])).rejects.toThrow(/takes no tags/);
  await expect(loadPretrained(join(folder, 'absent'))).rejects.toThrow(/absent does not exist/);
  await expect(loadPretrained(join(folder, 'nllb'), { dtype: 'q8' })).rejects.toThrow(/Cannot load .*_quantized\.onnx/);

  cpSync(join(folder, 'nllb'), join(folder, 'bert'), { recursive: true });
  writeFileSync(join(folder, 'bert', 'config.json'), '{ "model_type": "bert" }');
  await expect(loadPretrained(join(folder, 'bert'))).rejects.toThrow(/only M2M-100, NLLB, mBART and Marian/);
});

test('a Marian model of one pair needs no languages, and refuses the reverse', async () => {
  const own = join(folder, 'bilingual');
  cpSync(join(folder, 'marian'), own, { recursive: true });
  const edit = (file, change) => writeFileSync(join(own, file), change(readFileSync(join(own, file), 'utf8')));
  edit('vocab.json', (json) => json.replaceAll('>>', '<<'));
  edit('tokenizer_config.json', (json) => json.replace('"mul"', '"en"'));
  const model = await loadPretrained(own, { threads: 1 });
  expect(await model.translate(['ろく'])).toEqual(await model.translate([{ source: 'ろく', direction: 'jpn-eng' }]));
  expect(() => model.with({ languages: 'ja-ja' })).toThrow(/translates only ja-en/);
  await model.dispose();
});

test('downloads a model by name, and loads it again with no hub', async () => {
  const hub = createServer(({ url }, response) => {
    const path = join(folder, url.replace('/tiny/nllb/resolve/main', 'nllb'));
    if (existsSync(path)) response.end(readFileSync(path));
    else response.writeHead(404).end();
  });
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${hub.address().port}`);
  const options = { languages: 'ja-en', threads: 1, cache: join(folder, 'cache') };
  const [{ request, best }] = expected.nllb;
  const translate = async () =>
    (await loadPretrained('tiny/nllb', options)).with({ lengthPenalty: 0 }).translate([request.source]);
  expect((await translate().finally(() => hub.close().closeAllConnections()))[0].text).toBe(best[0]);
  expect((await translate())[0].text).toBe(best[0]);
  vi.unstubAllEnvs();
});
