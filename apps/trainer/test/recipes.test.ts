import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { findRecipes, PAGE, resultsPage } from '../../../tools/results/page.js';
import { hasData, repository } from '../../../tools/test-support.js';
import { readExperiment } from '../src/experiment/file/read-experiment.js';
import { expectSuccess, honyaku, inFolder, write } from './support.js';

const recipes = await findRecipes();
afterEach(() => vi.unstubAllEnvs());

describe.each(recipes)('$file', ({ file, resultsPath }) => {
  const path = join(repository, file);

  test('is an experiment, whatever its variables name', async () => {
    for (const [, name] of readFileSync(path, 'utf8').matchAll(/\$\{?(\w+)/g)) vi.stubEnv(name, 'anywhere');
    expect((await readExperiment(path)).description).toBeTruthy();
  });

  // One that has not been run may name corpora that only its user has, and any may name models that its user made.
  test.runIf(existsSync(resultsPath) && hasData() && !/\$(MODELS|PARSES|DIALOGUES)/.test(readFileSync(path, 'utf8')))(
    'passes a dry run on its corpora',
    () => {
      expect(expectSuccess(honyaku(['experiment', path, '--dry-run'])).stdout).toMatch(/^train /);
    },
  );
});

test('docs/results.md is what "npm run results" writes, and every result has its recipe', async () => {
  expect(readFileSync(PAGE, 'utf8')).toBe(await resultsPage(recipes));
  const folder = join(repository, 'recipes');
  const stored = readdirSync(folder, { recursive: true }).flatMap((name) =>
    name.endsWith('.json') ? join(folder, name) : [],
  );
  expect(recipes.map(({ resultsPath }) => resultsPath)).toEqual(expect.arrayContaining(stored));
});

test('results of other settings are refused, and a recipe with none is marked', async () => {
  const stale = inFolder(write('stale.json', '{ "settingsHash": "other" }'));
  expect(() => resultsPage([{ ...recipes[0], resultsPath: stale }])).toThrow(/has changed since its results/);
  expect(await resultsPage([{ ...recipes[0], resultsPath: 'none.json' }])).toContain('**Not run.**');
});
