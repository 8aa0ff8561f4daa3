import type { TranslationRequest, ParallelRecord } from '@honyaku/corpus';
import type { TagSet } from './tag-set.js';

/**
 * For other toolkits, which take tags as text: gives a function that puts a sentence's tags before its source. Where
 * the source itself spells a tag, a space is put in, so that it stays text.
 */
export function textTagger(tagSet: TagSet): (sentence: TranslationRequest & Partial<ParallelRecord>) => string {
  const tokens = new Set(tagSet.tokens);
  const asText = (found: string) => (tokens.has(found) ? `< ${found.slice(1)}` : found);
  return (sentence) => {
    if (!sentence.source.trim()) return sentence.source;
    return [...tagSet.prefix(tagSet.resolve(sentence)), sentence.source.replace(/<[^\s<>]+>/g, asText)].join(' ');
  };
}
