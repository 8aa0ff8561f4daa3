import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { configurationPage, PAGE } from '../../../tools/configuration/page.js';
import { tableOf } from '../../../tools/configuration/table.js';

test('the configuration reference is current', async () => {
  expect(readFileSync(PAGE, 'utf8'), 'Run "npm run configuration".').toBe(await configurationPage());
});

test('a key with no description cannot be left out of it', () => {
  expect(() => tableOf(z.object({ model: z.object({ depth: z.int() }) }))).toThrow(/"model.depth" has no description/);
});
