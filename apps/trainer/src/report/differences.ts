import { diffArrays } from 'diff';
import { clip, html } from './html.js';

// It finds words in Japanese too, and its pieces add up to the text.
const segmenter = new Intl.Segmenter('ja', { granularity: 'word' });
const piecesOf = (text: string) => Array.from(segmenter.segment(clip(text)), ({ segment }) => segment);

/** The two texts, with the words that only one of them has marked. */
export function markDifferences(before: string, after: string) {
  const changes = diffArrays(piecesOf(before), piecesOf(after)).map((change) => ({
    ...change,
    text: change.value.join(''),
  }));
  return {
    before: changes.map(({ added, removed, text }) => !added && (removed ? html`<del>${text}</del>` : text)),
    after: changes.map(({ added, removed, text }) => !removed && (added ? html`<ins>${text}</ins>` : text)),
  };
}
