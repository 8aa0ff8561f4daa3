import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { repository } from '../../../tools/test-support.js';
import { experimentCommand } from '../src/commands/experiment.js';
import { inFolder, records, write } from './support.js';

Object.entries({ ce: 30, aa: 30, mono: 6, dev: 1, test: 2 }).forEach(([name, size], place) => {
  const own = records.slice(30 * place, 30 * place + size);
  write(`news/${name}.ja`, own.map(({ source }) => `${source}\n`).join(''));
  write(`news/${name}.en`, own.map(({ target }) => `${target}\n`).join(''));
});
vi.stubEnv('NEWS', inFolder('news'));
vi.spyOn(console, 'error').mockImplementation(() => {});
afterAll(() => vi.unstubAllEnvs());

const standIn = {
  store: 'store',
  cache: 'cache',
  model: { width: 8, heads: 1, feedForward: 8, encoderLayers: 1, decoderLayers: 1 },
  training: { maxSteps: 1, optimizer: 'adamw', average: 1 },
  decoding: { beam: 1, maxLength: 2 },
  scoring: { metrics: ['bleu'] },
  threads: 1,
};

test.each([
  ['corpora', 4],
  ['schemes', 6],
  ['sizes', 10],
])('the paper-scale recipe of %s runs on stand-ins', async (name, rows) => {
  const recipe = parse(readFileSync(join(repository, `recipes/tags-paper-${name}.yaml`), 'utf8'), { merge: true });
  const file = inFolder(write(`${name}.yaml`, stringify({ ...recipe, ...standIn })));
  vi.spyOn(process.stdout, 'write').mockReturnValueOnce(true);
  await experimentCommand(file, { format: 'csv', out: inFolder(name) });
  expect(JSON.parse(readFileSync(inFolder(name, 'results.json'), 'utf8')).tests[0].rows).toHaveLength(rows);
});
