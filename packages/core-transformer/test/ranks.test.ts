import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { canMakeHosts, hasMpi, twoHosts, twoRanks } from '../../../tools/mpi.js';
import { repository } from '../../../tools/test-support.js';
import { plainExample } from '../src/data/example.js';
import { shardsOf } from '../src/training/shards.js';
import { newPath } from './support.js';

test('ranks, lanes and pieces take each example once, in equally many runs', async () => {
  const count = (max) => fc.integer({ min: 1, max });
  const sizes = fc.array(count(30), { minLength: 1, maxLength: 8 });
  const property = fc.property(sizes, count(9), count(2), count(4), (sizes, ranks, lanes, pieces) => {
    const batches = sizes.map((size) =>
      Array.from({ length: size }, (_, i) => plainExample({ source: Array(i), target: [] })),
    );
    const inLanes = [...Array(ranks).keys()].flatMap((rank) => shardsOf(batches, { rank, ranks, lanes, pieces }, 1, 1));
    const taken = inLanes.flat().flatMap(({ examples, filler }) => (filler ? [] : examples));
    expect([taken.length, new Set(taken).size]).toEqual([batches.flat().length, batches.flat().length]);
    expect(new Set(inLanes.map(({ length }) => length)).size).toBe(1);
    expect(new Set(inLanes.flat().map(({ seed }) => seed)).size).toBe(inLanes.flat().length);
  });
  await fc.assert(property, { seed: 1 });
});

describe.runIf(hasMpi())('two ranks give the gradients of one process, and keep identical weights', () => {
  function check([program, ...args]) {
    const script = [process.execPath, '--import', 'tsx', join(import.meta.dirname, 'rank.ts')];
    const { status, stdout, stderr } = spawnSync(program, [...args, ...script], {
      cwd: repository,
      encoding: 'utf8',
      timeout: 170_000,
    });
    expect(status, stderr).toBe(0);
    const [first, second] = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(Math.max(...[first, second].flatMap(({ differences }) => differences.map(Math.abs)))).toBeLessThan(1e-5);
    expect(second.after).toBe(first.after);
    expect(first.after).not.toBe(first.before);
    return new Set([first.host, second.host]).size;
  }

  test('on one machine', () => {
    expect(check(twoRanks)).toBe(1);
  });

  test.runIf(canMakeHosts())('across two network namespaces', () => {
    const folder = newPath();
    mkdirSync(folder);
    const { command, bytesSent, remove } = twoHosts(folder);
    onTestFinished(remove);
    expect(check(command)).toBe(2);
    expect(bytesSent()).toBeGreaterThan(500_000);
  });
});
