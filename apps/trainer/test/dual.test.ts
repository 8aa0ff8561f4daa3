import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { repository } from '../../../tools/test-support.js';
import { experimentCommand } from '../src/commands/experiment.js';
import { prelude } from '../src/preludes/back-translation.js';
import { idleWorkshop } from '../src/preludes/workshop.js';
import { expectSuccess, honyaku, inFolder, records, write } from './support.js';

for (const [name, rows] of Object.entries({
  train: records.slice(3, 30),
  dev: [records[0]],
  test: records.slice(1, 3),
})) {
  write(`ted/${name}.en`, rows.map(({ target }) => `${target}\n`).join(''));
  write(`ted/${name}.de`, rows.map(({ source }) => `${source}\n`).join(''));
}
vi.stubEnv('TED', inFolder('ted'));
vi.spyOn(console, 'error').mockImplementation(() => {});
afterAll(() => vi.unstubAllEnvs());

const recipeText = (language) => readFileSync(join(repository, `recipes/dual-paper-ted-${language}.yaml`), 'utf8');

test("the paper's two recipes differ only in their language", () => {
  const settings = (text) => ({ ...parse(text), title: '', description: '' });
  expect(settings(recipeText('fr').replace(/\bfr\b/g, 'de'))).toEqual(settings(recipeText('de')));
});

describe("the paper's recipe, on a stand-in", () => {
  let tables, folderOf;
  beforeAll(async () => {
    const recipe = parse(recipeText('de').replace(/(maxSteps|step): \d+/g, '$1: 1'));
    const standIn = {
      cache: 'cache',
      model: { width: 8, heads: 1, feedForward: 8, encoderLayers: 1, decoderLayers: 1 },
      vocabulary: { size: 400 },
      training: { ...recipe.training, optimizer: 'adamw', batchTokens: 64 },
      decoding: { beam: 1, maxLength: 2 },
      scoring: { metrics: ['chrf'] },
      threads: 1,
    };
    vi.spyOn(process.stdout, 'write').mockReturnValueOnce(true);
    const file = inFolder(write('paper.yaml', stringify({ ...recipe, ...standIn })));
    await experimentCommand(file, { format: 'csv', out: inFolder('paper') });
    tables = JSON.parse(readFileSync(inFolder('paper/results.json'), 'utf8')).tests;
    folderOf = (row) => inFolder('paper', tables[0].rows[row].runs[0].model.folder);
  });

  test('has four rows each way, of which the dual ones are the same models', () => {
    const [there, back] = tables.map(({ rows }) => rows.map(({ runs }) => runs[0].model));
    expect(there.map(({ folder }, row) => folder === back[row].folder)).toEqual([false, false, true, true]);
    expect(back.map(({ steps }) => steps)).toEqual([1, 2, 1, 2]);
    expect(there[3].parameters).toBe(there[2].parameters);
  });

  test('leaves a model that the command rescores in its reverse direction', () => {
    const flags = ['--direction', 'de-en', '--max-length', '2', '--format', 'jsonl', '--threads', '1'];
    const { stdout } = expectSuccess(honyaku(['translate', folderOf(3), ...flags, '--rescore-weight', '100'], '猫\n'));
    // An untrained model gives each token a log-probability near −6.
    expect(JSON.parse(stdout).score).toBeLessThan(-300);
  });

  test('leaves a model that back-translates for either direction, if it is told which', async () => {
    async function directionAsked(languages) {
      const backTranslate = [{ model: folderOf(2), records: [records[0]] }];
      const task = { data: { train: [], dev: [], languages, backTranslate }, options: {}, techniques: [] };
      const translate = vi.fn(idleWorkshop.translate);
      await prelude.before(task, { ...idleWorkshop, translate });
      return translate.mock.calls[0][3](records[0]).direction;
    }
    expect([await directionAsked('en-de'), await directionAsked('de-en')]).toEqual(['de-en', 'en-de']);
    await expect(directionAsked(undefined)).rejects.toThrow(/translates both ways.*"languages"/);
  });
});
