import { appendFileSync, cpSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { corpusBleu } from '@honyaku/bleu';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { hasBrowser, launchBrowser } from '../../../tools/test-support.js';
import { markDifferences } from '../src/report/differences.js';
import { runSubject } from '../src/report/run.js';
import { choicesSection } from '../src/report/sections/choices.js';
import { bandsOf } from '../src/report/sections/lengths.js';
import { expectOneLine, expectSuccess, honyaku, inFolder, records, write } from './support.js';

const MARKUP = `</script><img src=x onerror="document.title='run'"> & <!--`;
const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
const lines = (texts) => texts.map((text) => `${text}\n`).join('');

const sentences = records
  .slice(0, 12)
  .map((record, i) => (i === 0 ? { ...record, source: record.source + MARKUP } : record));
const references = sentences.map(({ target }) => target);
// The second system mends the first one's sentence 1, and spoils sentence 2.
const first = references.with(0, `${MARKUP} ${references[0]}`);
const second = references.with(1, `${references[1]} 京都へ`);

const experiment = {
  title: `試験 ${MARKUP}`,
  languages: 'ja-en',
  data: {
    train: { file: write('train.jsonl', jsonLines(records.slice(0, 60))) },
    dev: { file: write('dev.jsonl', jsonLines(records.slice(0, 2))) },
  },
  tests: { talk: { file: write('test.jsonl', jsonLines(sentences)) } },
  scoring: { metrics: ['bleu', 'chrf'] },
  model: { width: 8, heads: 2, feedForward: 8, encoderLayers: 1, decoderLayers: 2 },
  training: { maxSteps: 4, batchTokens: 128, optimizer: 'adamw', average: 1 },
  techniques: { syncsyntax: { method: 'dependency' }, 'context-nmt': {} },
  decoding: { maxLength: 8 },
  threads: 1,
  variants: [
    { name: MARKUP },
    { name: 'reranked', techniques: null, decoding: { nbest: 3 }, rerank: { by: 'chrf' } },
    { name: 'first', outputs: { talk: write('first.en', lines(first)) }, against: null },
    { name: 'second', outputs: { talk: write('second.en', lines(second)) }, against: 'first' },
  ],
};

const report = (...args) => honyaku(['report', ...args, '--threads', '1']);
const readJsonLines = (...path) =>
  readFileSync(inFolder(...path), 'utf8')
    .trim()
    .split('\n')
    .map(JSON.parse);
const copy = (name) => cpSync(inFolder('trial'), inFolder(name), { recursive: true, verbatimSymlinks: true });

let results, rows;
beforeAll(() => {
  const file = write('trial.yaml', stringify(experiment));
  results = JSON.parse(expectSuccess(honyaku(['experiment', file, '--out', 'trial', '--format', 'json'])).stdout);
  rows = results.tests[0].rows;
});

describe.runIf(hasBrowser())('in a browser', () => {
  let browser, page;
  const problems = [];
  const texts = (selector) => page.locator(selector).filter({ visible: true }).allInnerTexts();
  beforeAll(async () => {
    expect(expectSuccess(report('trial')).stdout).toBe('trial/report.html\n');
    browser = await launchBrowser();
    page = await browser.newPage();
    page.on('pageerror', (error) => problems.push(error)).on('console', (message) => problems.push(message.text()));
    await page.goto(pathToFileURL(inFolder('trial/report.html')).href);
    page.on('request', (request) => problems.push(request.url()));
  });
  afterAll(() => browser.close());

  test('the scores are those of the experiment, and each band has the BLEU of its sentences', async () => {
    const { mean, interval } = rows[3].scores.chrF2;
    await page.selectOption('#scores select', 'chrF2');
    expect(await texts('#scores .panel td')).toContain(
      `${mean.toFixed(2)} (${interval.map((end) => end.toFixed(2)).join(', ')})`,
    );
    // The markup makes sentence 1 the longest.
    const [size, score] = [
      await texts('#by-length tr:has-text("Sentences") td'),
      await texts('#by-length .scroll tr:has-text("first") td'),
    ];
    expect(size.reduce((sum, count) => sum + Number(count), 0)).toBe(sentences.length);
    expect(score.slice(0, -1)).toEqual(size.slice(0, -1).map(() => '100.00'));
    const whole = corpusBleu(first, [references]).score;
    expect(Number(score.at(-1))).toBeLessThan(whole);
  });

  test('a curve shows the logged loss under the pointer', async () => {
    const chart = page.locator('#training .chart', { hasText: 'Training loss' });
    await chart.locator('.u-over').hover({ position: { x: 1, y: 50 } });
    const losses = rows.slice(0, 2).map(({ runs: [{ model }] }) => {
      const { losses } = readJsonLines('trial', model.folder, 'metrics.jsonl').find(({ type }) => type === 'step');
      return `${+losses.translation.toPrecision(4)}`;
    });
    await expect.poll(() => chart.locator('.u-value').allInnerTexts()).toEqual(['1', ...losses]);
  });

  test('the sentences that gained and lost have their differences marked', async () => {
    await page.selectOption('#sentences select', 'second against first');
    expect(await texts('#sentences header > :first-child')).toEqual(['Sentence 1', 'Sentence 2']);
    expect([await texts('#sentences del'), await texts('#sentences ins')]).toEqual([[`${MARKUP} `], [' 京都へ']]);
  });

  test('each row of an attention map is a distribution over the source or the context, in each layer', async () => {
    const card = page.locator('#attention .card').nth(1);
    const weights = () =>
      card
        .locator('.map')
        .first()
        .locator('tbody tr')
        .evaluateAll((all) =>
          all.map((row) => [...row.querySelectorAll('td')].map((cell) => +cell.style.getPropertyValue('--weight'))),
        );
    await card.locator('.map').first().waitFor();
    expect(await card.locator('figcaption').allInnerTexts()).toEqual(['Source', 'targetContext']);
    const before = await weights();
    await page.selectOption('.attention select', '2');
    const after = await weights();
    expect(after).not.toEqual(before);
    for (const row of [...before, ...after]) expect(row.reduce((sum, weight) => sum + weight)).toBeCloseTo(1, 1);
  });

  test('the arcs are those that "honyaku trees" finds', async () => {
    const card = page.locator('#dependencies .card').first();
    const { source } = sentences[(await card.locator('header').innerText()).match(/\d+/) - 1];
    const { stdout } = honyaku(
      ['trees', inFolder('trial', rows[0].runs[0].model.folder), '--split', 'japanese'],
      source,
    );
    const words = stdout.match(/^\d.*/gm).map((line) => line.split('\t'));
    const arcs = (await card.locator('title').allTextContents()).map((title) => title.replace(/: [\d.]+$/, ''));
    expect(arcs).toEqual(words.map((word) => `${words[word[6] - 1]?.[1] ?? 'root'} → ${word[1]}`));
  });

  test('each reranking choice is there', async () => {
    const shown = await page
      .locator('#reranking details')
      .evaluateAll((all) =>
        all.map((entry) => [
          entry.querySelector('.line').textContent - 1,
          entry.querySelector('.chosen + .text').textContent,
        ]),
      );
    const choices = readJsonLines('trial', rows[1].runs[0].translations.explanations);
    expect(shown.sort(([a], [b]) => a - b)).toEqual(choices.map(({ text }, index) => [index, text]));
  });

  test("users' text stays text, and the page asks for nothing", async () => {
    expect([await page.title(), await page.locator('h1').innerText()]).toEqual([experiment.title, experiment.title]);
    expect(await texts('#training .u-label')).toContain(MARKUP);
    expect(await page.locator('img, [src], link').count()).toBe(0);
    expect(problems).toEqual([]);
  });
});

test('a run is reported with a test set, while it is still being logged', () => {
  cpSync(realpathSync(inFolder('trial', rows[0].runs[0].model.folder)), inFolder('run'), { recursive: true });
  appendFileSync(inFolder('run/metrics.jsonl'), '{"type":"step","st');
  const files = [
    '--source',
    write('two.ja', lines([records[1].source, records[2].source])),
    '--target',
    write('two.en', lines(references.slice(1, 3))),
  ];
  expectSuccess(report('run', ...files));
  const sections = readFileSync(inFolder('run/report.html'), 'utf8').match(/(?<=<section id=")[^"]+/g);
  expect(sections).toEqual(['scores', 'training', 'by-length', 'sentences', 'attention', 'dependencies']);
});

test('a large experiment gives a page that says what it leaves out, deleted models included', () => {
  copy('large');
  const model = rows[0].runs[0].model.folder;
  rmSync(inFolder('large', model, 'model.safetensors'));
  const [step] = readJsonLines('large', model, 'metrics.jsonl').filter(({ type }) => type === 'step');
  write(
    `large/${model}/metrics.jsonl`,
    jsonLines(Array.from({ length: 20_000 }, (_, i) => ({ ...step, step: i + 1 }))),
  );
  const many = Array.from({ length: 300 }, (_, i) => ({ ...rows[0], name: `row ${i}` }));
  write('large/results.json', JSON.stringify({ ...results, tests: [{ ...results.tests[0], rows: many }] }));
  expect(expectSuccess(report('large')).stderr).toMatch(/Left out: the attention of "row 0".*has no model.safetensors/);
  expect(readFileSync(inFolder('large/report.html'), 'utf8')).toMatch(/covers 12 of the 300 rows[^]*row 299/);
  // The rows share one model.
  expect(readFileSync(inFolder('large/report.html'), 'utf8').match(/at its limit|not yet/g)).toEqual(['not yet']);
  expect(statSync(inFolder('large/report.html')).size).toBeLessThan(500_000);
});

test.each([
  [['trial/rows'], /is not the folder of a run or an experiment/],
  [['trial', '--row', 'third'], /no row "third"; use a name such as .*"second"/],
  [['trial', '--out', 'train.ja'], /train.ja exists and is not a report/],
  [['trial', '--source', 'train.ja', '--target', 'train.en'], /--source is for the folder of one run/],
])('%j is refused', (args, message) => expectOneLine(report(...args), message));

test('--documents is refused for a model that reads no context', async () => {
  const files = { source: 'test.ja', target: 'test.en', documents: 'test.ids' };
  const plain = inFolder('trial', rows[1].runs[0].model.folder);
  await expect(runSubject(plain, { plugins: [], execution: {} }, files)).rejects.toThrow(/reads no context/);
});

test('choices keep to their room, and those that changed the translation have it first', async () => {
  const candidates = Array.from({ length: 40 }, (_, i) => ({ text: `candidate ${i}`, total: -i }));
  const choices = Array.from({ length: 200 }, (_, i) => ({
    source: '源',
    chosen: i < 198 ? 0 : 39,
    reason: 'oracle',
    candidates,
  }));
  const systems = [{ row: { name: 'row' }, explanations: inFolder(write('choices.jsonl', jsonLines(choices))) }];
  const markup = (await choicesSection({ systems, references: [[]] }, 30_000, [])).join('');
  expect(Buffer.byteLength(markup)).toBeLessThan(32_000);
  expect(markup.match(/(?<=class="line">)\d+/g).slice(0, 3)).toEqual(['199', '200', '1']);
  expect(markup).toMatch(/>39<[^]*lower totals: 24[^]*The first \d+ are shown/);
});

test('marking differences loses no character', async () => {
  const text = fc.array(fc.constantFrom('京都', 'へ', ' ', 'the', '。', '👩‍👧', '\t')).map((pieces) => pieces.join(''));
  const plain = (parts) =>
    parts
      .filter(Boolean)
      .join('')
      .replace(/<\/?(ins|del)>/g, '');
  const property = fc.property(text, text, (a, b) => {
    const { before, after } = markDifferences(a, b);
    expect([plain(before), plain(after)]).toEqual([a, b]);
  });
  await fc.assert(property, { seed: 1 });
});

test('the bands of length hold each sentence once, and none is empty', async () => {
  const property = fc.property(fc.array(fc.nat(30), { minLength: 1, maxLength: 60 }), (lengths) => {
    const bands = bandsOf(lengths).map(({ members }) => members);
    expect(bands.flat().sort((a, b) => a - b)).toEqual([...lengths.keys()]);
    expect(bands).not.toContainEqual([]);
  });
  await fc.assert(property, { seed: 1 });
});
