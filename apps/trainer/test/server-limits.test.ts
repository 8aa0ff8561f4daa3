import { expect, test } from 'vitest';
import { costOf } from '../src/server/limits.js';

test('many short texts count as much in HTML as on lines of their own', () => {
  const cost = costOf({ q: Array(100).fill('a').join('\n') });
  expect(cost).toBe(2000);
  // The first tag makes one more.
  expect(costOf({ q: '<p>a</p>'.repeat(100), format: 'html' })).toBe(cost + 20);
});

test('HTML counts no less than its characters, and its indentation makes no lines', () => {
  const q = `<ul class="a-list-of-things">\n${'  <li>A sentence of some length.</li>\n'.repeat(20)}</ul>`;
  expect(costOf({ q, format: 'html' })).toBe(q.length);
});
