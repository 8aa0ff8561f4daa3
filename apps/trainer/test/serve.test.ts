import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { loadModel, ModelScorer, ModelTranslator, ProtectingTranslator, saveModel } from '@honyaku/core-transformer';
import { httpTranslator, translateAndRerank } from '@honyaku/reranker';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { askOracle, hasBrowser, hasPython, launchBrowser } from '../../../tools/test-support.js';
import { serveCommand } from '../src/commands/serve.js';
import { loadPlugins } from '../src/plugins.js';
import { detect } from '../src/server/detect.js';
import { Queue } from '../src/server/queue.js';
import { expectSuccess, honyaku, inFolder, records, small, start, write } from './support.js';

const [first, second] = records.map(({ source }) => source);
const english = records[0].target;
const pair = { source: 'ja', target: 'en', api_key: 'second' };
const search = { beam: 3, maxLength: 12 };
let server, url, model, translator;

const textsOf = async (requests) => (await translator.translate(requests)).map(({ text }) => text);

/** Unlike `fetch`, it sends any `Host`. */
async function send(path, body?, headers = {}) {
  const sent = request(url + path, {
    method: body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json', ...headers },
  });
  const [response] = await once(sent.end(typeof body === 'object' ? JSON.stringify(body) : body), 'response');
  return { status: response.statusCode, headers: response.headers, body: await json(response) };
}

async function translate(fields) {
  const { status, body } = await send('/translate', { ...pair, ...fields });
  expect(status, body.error).toBe(200);
  return body;
}

beforeAll(async () => {
  write(
    'talks.jsonl',
    records
      .map(({ source, target, document, fields }) =>
        JSON.stringify({ source, target, document, domain: fields.domain }),
      )
      .join('\n'),
  );
  const techniques =
    '{ tagger: { facets: [domain] }, context-nmt: { architecture: concatenation }, dual-recon: { dual: true, reconstruction: none } }';
  write(
    'talks.yaml',
    `{ out: talks, languages: ja-en, data: { train: { file: talks.jsonl } }, techniques: ${techniques} }`,
  );
  expectSuccess(honyaku(['train', 'talks.yaml', ...small, '--max-steps', '120']));
  model = await loadModel(inFolder('talks'), { techniques: await loadPlugins([], { models: [inFolder('talks')] }) });
  translator = new ModelTranslator(model, { ...search, nbest: 3 }, { threads: 1 });
  for (const [name, languages] of [['unnamed'], ['denoiser', 'ja-ja']])
    await saveModel(inFolder(name), { ...model, network: { ...model.network, languages } });

  const flags =
    '--port 0 --threads 1 --beam 3 --max-length 12 --max-characters 2000 --max-queue 10000 --languages ja-de --paraphrase 2 --denoiser denoiser';
  const access = '--allow-host mt.example --allow-origin https://app.example';
  server = start(
    ['serve', 'talks', 'german=unnamed', ...`${flags} ${access}`.split(' ')],
    ['env', 'HONYAKU_SERVER_KEYS=first, second'],
  );
  await vi.waitUntil(() => /Listening|honyaku:/.test(server.output.stderr), { timeout: 120_000 });
  expect(server.output.stderr).toMatch(/Listening on http:\/\/127\.0\.0\.1:/);
  [url] = /http:\S+/.exec(server.output.stderr);
});
afterAll(() => server?.child.kill('SIGKILL'));

describe("LibreTranslate's API", () => {
  test.runIf(hasPython())('serves its own client', async () => {
    expect(
      askOracle('libretranslate_client.py', { url, key: 'first', q: first, source: 'auto', target: 'en' }),
    ).toEqual({
      languages: [
        { code: 'ja', name: 'Japanese', targets: ['en', 'de'] },
        { code: 'en', name: 'English', targets: ['ja'] },
        { code: 'de', name: 'German', targets: ['ja'] },
      ],
      detected: [{ language: 'ja', confidence: 100 }],
      translation: (await textsOf([first]))[0],
      wrongKey: [403, 'Invalid API key'],
      noKey: [400, 'Please contact the server operator to get an API key'],
    });
  });

  test("serves the reranker's client, and a multipart form", async () => {
    const expected = await textsOf([first, second]);
    const found = await httpTranslator(url, { languages: 'ja-en', apiKey: 'first' }).translate([first, second]);
    expect(found.map(({ text }) => text)).toEqual(expected);
    const body = new FormData();
    for (const field of [...Object.entries(pair), ['q', first], ['q', second], ['alternatives', '0']])
      body.append(...field);
    expect(await (await fetch(`${url}/translate`, { method: 'POST', body })).json()).toMatchObject({
      translatedText: expected,
    });
  });

  test('gives alternatives and the detected language, as lists for a list', async () => {
    const [{ text, alternatives }] = await translator.translate([first]);
    const expected = {
      translatedText: text,
      alternatives: [alternatives[0].text],
      detectedLanguage: { language: 'ja', confidence: 100 },
    };
    expect(await translate({ q: first, source: 'auto', alternatives: 1 })).toMatchObject(expected);
    const listed = Object.fromEntries(Object.entries(expected).map(([key, value]) => [key, [value]]));
    expect(await translate({ q: [first], source: 'auto', alternatives: 1 })).toMatchObject(listed);
    expect(await translate({ q: english, source: 'auto', model: 'talks' })).toMatchObject({ translatedText: english });
  });

  test.each([
    [{ q: '' }, 400, 'Invalid request: missing q parameter'],
    [{ target: null }, 400, 'Invalid request: missing target parameter'],
    [{ q: [1] }, 400, /q: give text, or a list/],
    [{ source: 'fr' }, 400, 'fr is not supported'],
    [{ source: 'en', target: 'de' }, 400, 'German (de) is not available as a target language from English (en)'],
    [{ q: 'Hand', source: 'auto', target: 'ja' }, 400, /cannot be told/],
    [{ format: 'pdf' }, 400, 'pdf format is not supported'],
    [{ alternatives: 3 }, 400, 'Invalid request: alternatives parameter must be <= 2'],
    [{ model: 'other' }, 400, /use one of: talks, german/],
    [{ tags: { domain: 'law' } }, 400, /No training pair has the tag domain=law/],
    [{ source: 'en', target: 'ja', document: true }, 400, /reads no context from en/],
    [{ rerank: 'chrf', document: true }, 400, /each line on its own/],
    [{ rerank: { weights: { luck: 1 } } }, 400, /luck/],
    [{ rerank: 'chrf', paraphrases: 3 }, 400, /must be <= 2/],
    [{ api_key: ['first'] }, 403, 'Invalid API key'],
    [{ q: { repeat: 2001 } }, 413, 'Invalid request: request (2001) exceeds text limit (2000)'],
    [{ q: { repeat: 100_000 } }, 413, /bytes/],
  ])('refuses %j', async (fields, status, error) => {
    const q = fields.q?.repeat > 0 ? 'a'.repeat(fields.q.repeat) : (fields.q ?? first);
    expect(await send('/translate', { ...pair, ...fields, q })).toMatchObject({
      status,
      body: { error: expect.stringMatching(typeof error === 'string' ? RegExp.escape(error) : error) },
    });
  });

  test('holds a body of no stated length to the limit too', async () => {
    const statusOf = async (fields) =>
      (await send('/translate', { ...pair, q: first, ...fields }, { 'transfer-encoding': 'chunked' })).status;
    expect([await statusOf({}), await statusOf({ padding: 'a'.repeat(100_000) })]).toEqual([200, 413]);
  });

  test('refuses Shift_JIS', async () => {
    const found = await send('/translate', 'q=%94L&source=ja&target=en', {
      'content-type': 'application/x-www-form-urlencoded',
    });
    expect([found.status, found.body.error]).toEqual([400, 'Invalid request: the body is not UTF-8']);
  });

  test('refuses a damaged body', async () => {
    for (const type of ['application/json', 'multipart/form-data; boundary=a'])
      expect(await send('/translate', '{"q":', { 'content-type': type })).toMatchObject({
        status: 400,
        body: { error: expect.stringMatching(/not a valid/) },
      });
  });
});

test('concurrent clients get their own tags and documents, as from the library', async () => {
  const domains = [...new Set(records.map(({ fields }) => fields.domain))];
  const talks = [...Map.groupBy(records, ({ document }) => document).values()].slice(0, 12);
  const asks = talks.map((talk, i) => ({
    q: talk.map(({ source }) => source),
    tags: { domain: domains[i % domains.length] },
  }));
  const expected = (conditions) =>
    Promise.all(asks.map(({ q, tags }) => textsOf(q.map((source) => ({ source, tags, ...conditions })))));
  const found = (fields) =>
    Promise.all(asks.map(async (ask) => (await translate({ ...ask, ...fields(ask) })).translatedText));
  const [together, apart] = [await expected({ document: 'one' }), await expected({})];
  expect(together).not.toEqual(apart);
  expect(apart).not.toEqual(await expected({ tags: {} }));
  expect(await found(() => ({}))).toEqual(apart);
  expect(await found(() => ({ document: true }))).toEqual(together);
  expect(await found(({ q }) => ({ q: ` ${q.join('\r\n')}\n` }))).toEqual(
    together.map((lines) => ` ${lines.join('\r\n')}\n`),
  );
  const context = (i) => [{ source: asks[i].q[0], target: together[i][0] }];
  expect(await found((ask) => ({ q: ask.q[1], context: context(asks.indexOf(ask)) }))).toEqual(
    together.map((lines) => lines[1]),
  );
});

test('reranking picks as the library does, and paraphrases add candidates', async () => {
  const q = records.slice(0, 12).map(({ source }) => source);
  const choices = await translateAndRerank(q, {
    translator,
    scorer: new ModelScorer(model, { threads: 1 }),
    languages: 'ja-en',
  });
  expect(choices.some(({ chosen }) => chosen > 0)).toBe(true);
  expect((await translate({ q, rerank: 'mean' })).translatedText).toEqual(choices.map(({ text }) => text));
  const longest = { q, rerank: { weights: { length: 1 } }, alternatives: 2 };
  expect(await translate({ ...longest, paraphrases: 2 })).not.toEqual(await translate(longest));
});

test('markup comes through the server and through translate alike', async () => {
  const page = `<ul>\n<li>{name}の<a href="/a?b&amp;c">${first}</a>\n<li>https://a.jp/x ${second}</ul>`;
  const { translatedText } = await translate({ q: page, format: 'html' });
  for (const piece of ['<ul>\n<li>', '{name}', '<a href="/a?b&amp;c">', '</a>', 'https://a.jp/x', '</ul>'])
    expect(translatedText.split(piece)).toHaveLength(2);
  expect(translatedText).not.toMatch(/\p{sc=Hiragana}/u);
  const run = (...args) =>
    expectSuccess(honyaku(['translate', 'talks', '--beam', '3', '--max-length', '12', '--threads', '1', ...args]))
      .stdout;
  expect(run('--input', write('page.html', page))).toBe(`${translatedText}\n`);

  const lines = [`%sの${first}`, second];
  const input = ['--input', write('strings.txt', lines.join('\n'))];
  const requests = lines.map((source) => ({ source, document: 'one' }));
  const [kept] = await new ProtectingTranslator(translator).translate(requests);
  expect([kept.text.split('%s').length, run(...input).split('\n')[0]]).toEqual([2, kept.text]);
  expect(run(...input, '--unprotected')).toBe(`${(await textsOf(requests)).join('\n')}\n`);
});

test.each([
  [{ host: 'stranger.example' }, 403],
  [{ host: 'stranger.example:5000', origin: 'http://stranger.example:5000' }, 403],
  [{ origin: 'https://stranger.example' }, 403],
  [{ origin: 'http://127.0.0.1:1' }, 403],
  [{ origin: 'null' }, 403],
  [{ host: 'localhost:5000', origin: 'http://localhost:5000' }, 200],
  [{ host: '[::1]:5000' }, 200],
  [{ host: 'mt.example', origin: 'https://mt.example' }, 200],
  [{ origin: 'https://app.example' }, 200],
])('a request with %j gets %i', async (headers, status) => {
  const found = await send('/translate', { ...pair, q: first }, headers);
  const readable = headers.origin === 'https://app.example' ? headers.origin : undefined;
  expect([found.status, found.headers['access-control-allow-origin']]).toEqual([status, readable]);
});

test.runIf(hasBrowser())(
  'the page translates both ways, with tags and alternatives, and keeps text as text',
  async () => {
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const problems = [];
    page.on('pageerror', (error) => problems.push(error));
    const shown = (selector) => expect.poll(() => page.locator(selector).allTextContents(), { timeout: 60_000 });
    await page.goto(url);
    await page.getByLabel('Source text').fill(first);
    await page.getByRole('button', { name: 'Translate' }).click();
    await shown('#message').toEqual([expect.stringMatching(/API key/)]);

    await page.getByLabel('API key').fill('first');
    const [domain] = await page.getByLabel('domain').selectOption({ index: 1 });
    const [{ text, alternatives }] = await translator.translate([{ source: first, tags: { domain } }]);
    await shown('output').toEqual([text]);
    await shown('li').toEqual(alternatives.map((other) => other.text));
    await page.getByRole('button', { name: 'Swap' }).click();
    await shown('output').toEqual(await textsOf([{ source: text, tags: { domain }, direction: 'en-ja' }]));

    await page.getByLabel('Source text').fill(`<b>${english}</b>`);
    await page.keyboard.press('Control+Enter');
    await shown('output').toEqual([expect.stringMatching(/^<b>.+<\/b>$/)]);
    expect(problems).toEqual([]);
  },
);

test('a full queue refuses at once, and SIGTERM lets the accepted requests finish', async () => {
  // A document is searched a line at a time, so these take a while.
  const long = { ...pair, q: '猫\n'.repeat(240) };
  const accepted = [send('/translate', long), send('/translate', long)];
  await vi.waitUntil(async () => (await send('/health')).body.requests === 2, { interval: 1, timeout: 60_000 });
  const refused = await send('/translate', long);
  expect(refused).toMatchObject({
    status: 429,
    headers: { 'retry-after': '1' },
    body: { error: expect.stringMatching(/^Slowdown: /) },
  });
  server.child.kill('SIGTERM');
  for (const { status, body } of await Promise.all(accepted))
    expect([status, body.translatedText.match(/.\n/g).length]).toEqual([200, 240]);
  expect(await server.ended).toBe(0);
  expect(server.output.stderr).toMatch(/Requests to finish: 2\.\n$/);
});

test('an empty queue takes any request, and a closed one none', async () => {
  const queue = new Queue(1);
  expect(await queue.run(2, async () => 'done')).toBe('done');
  await queue.close();
  await expect(queue.run(1, async () => {})).rejects.toMatchObject({ status: 503 });
});

test.each([
  ['iPhone Pro Maxを買う', 'ja 60, en 20, de 20'],
  ['The word 猫 means cat', 'en 41, de 41, ja 18'],
  ['Привет', 'ru 100'],
  ['สวัสดี', ''],
])('the script of %s tells its language', (text, expected) => {
  const found = detect(text, ['en', 'de', 'ja', 'ru', 'xx-y']);
  expect(found.map(({ language, confidence }) => `${language} ${confidence}`).join(', ')).toBe(expected);
});

test("mistakes in starting are the user's to mend", async () => {
  const other = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void other.close());
  await once(other, 'listening');
  const serve = (names, flags?) =>
    serveCommand(
      names.map((name) => inFolder(name)),
      { port: `${other.address().port}`, workers: '0', maxLength: '1', ...flags },
    );
  await expect(serve(['talks'])).rejects.toThrow(/another program has that port/);
  await expect(serve(['unnamed'])).rejects.toThrow(/trained with no languages/);
  await expect(serve(['talks', 'talks'])).rejects.toThrow(/Two models are named talks/);
  await expect(serve(['talks'], { allowOrigin: ['app.example'] })).rejects.toThrow(/--allow-origin: give a scheme/);
  vi.stubEnv('HONYAKU_SERVER_KEYS', ' ');
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(serve(['talks'])).rejects.toThrow(/is empty/);
});
