import { HonyakuError } from '@honyaku/common';
import type { TranslationRequest } from '@honyaku/corpus';
import type { ModelRow } from './rows.js';
import type { TestSet } from './test-set.js';

/** As many as any model reads. */
const ORACLE_SENTENCES = 16;

/** What a row's model is shown of a test set. An oracle also sees the references of the sentences before each one. */
export function requestsFor({ oracle }: ModelRow, { name, requests, references }: TestSet): TranslationRequest[] {
  if (!oracle) return requests;
  let start = 0;
  const informed = requests.map(({ document, ...request }, index) => {
    if (document === undefined || document !== requests[index - 1]?.document) start = index;
    const first = Math.max(start, index - ORACLE_SENTENCES);
    const context = requests.slice(first, index).map(({ source }, i) => ({ source, target: references[0][first + i] }));
    // With its context given, a sentence need not wait for its document.
    return { ...request, context };
  });
  if (informed.some(({ context }) => context.length > 0)) return informed;
  throw new HonyakuError('option', `oracle: the test set "${name}" has no documents; give it their ids.`);
}
