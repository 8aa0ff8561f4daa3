import { HonyakuError } from '@honyaku/common';
import type { TranslationRequest } from '@honyaku/corpus';
import type { ModelRow } from './rows.js';
import type { TestSet } from './test-set.js';

/** As many as any model reads. */
const ORACLE_SENTENCES = 16;

/** Gives each request the sentences before it in its document, with `targets` as their translations. */
export function withContexts(requests: TranslationRequest[], targets: string[]) {
  let start = 0;
  return requests.map(({ document, ...request }, index) => {
    if (document === undefined || document !== requests[index - 1]?.document) start = index;
    const first = Math.max(start, index - ORACLE_SENTENCES);
    const context = requests.slice(first, index).map(({ source }, i) => ({ source, target: targets[first + i] }));
    // With its context given, a sentence need not wait for its document.
    return { ...request, context };
  });
}

/** What a row's model is shown of a test set. An oracle also sees the references of the sentences before each one. */
export function requestsFor({ oracle }: ModelRow, { name, requests, references }: TestSet): TranslationRequest[] {
  if (!oracle) return requests;
  const informed = withContexts(requests, references[0]);
  if (informed.some(({ context }) => context.length > 0)) return informed;
  throw new HonyakuError('option', `oracle: the test set "${name}" has no documents; give it their ids.`);
}
