// A failure here means that users' models no longer work. Mend the code; do not remake the fixtures.
import { globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { mapValues } from '@honyaku/engine';
import { describe, expect, it } from 'vitest';
import { fixtures, load, observe, resume } from './support.js';

/** Within 0.005, which allows for another CPU's rounding. */
const near = (value) => expect.closeTo(value, 2);
const like = ({ texts, scores }) => ({ texts, scores: scores.map(near) });

describe.each(globSync('*.json', { cwd: fixtures }).map((file) => basename(file, '.json')))('%s', (name) => {
  const folder = join(fixtures, name);
  const { options, pairs, saved, steps, resumed } = JSON.parse(readFileSync(`${folder}.json`, 'utf8'));

  it('loads, and translates and scores as it did', async () => {
    expect(await observe(await load(folder, options), pairs)).toEqual(like(saved));
  });

  it('resumes, with the same losses and then the same translations', async () => {
    const run = await resume(folder, options);
    expect(run.stopped).toBe('limit');
    expect(run.steps).toEqual(steps.map(({ step, losses }) => ({ step, losses: mapValues(losses, near) })));
    expect(await observe(run.model, pairs)).toEqual(like(resumed));
  });
});
