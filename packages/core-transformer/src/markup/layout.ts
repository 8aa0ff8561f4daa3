import { splitSentences } from '@honyaku/segment';
import { escapeText } from 'entities';
import { joinParts } from '../search/long-lines.js';
import { blocksOf } from './blocks.js';
import { allIn, hasWords, isElement, isPiece, textOf, type Inline } from './inline.js';
import { MarkedSentence } from './sentence.js';

/** With more elements than this in a sentence, the text in and between them is translated apart. */
const MOST_ELEMENTS = 32;
/** After a piece that starts a sentence, this makes it a label, as in `%s: no such file`. */
const LABEL_END = /^\s*[:：]\s+/;

/** Writes a stretch of the result, given the translation of each sentence. */
type Write = (translationOf: (sentence: MarkedSentence) => string) => string;

const inTurn =
  (writes: Write[], join = (texts: string[]) => texts.join('')): Write =>
  (translationOf) =>
    join(writes.map((write) => write(translationOf)));

/** An element is never cut, so sentences that share one stay together. */
function sentencesOf(nodes: Inline[]): Inline[][] {
  const mask = 'X';
  const ends: number[] = [];
  for (const { length } of splitSentences(textOf(nodes, mask))) ends.push((ends.at(-1) ?? 0) + length);
  const sentences: Inline[][] = [[]];
  let [start, next] = [0, 0];
  for (const node of nodes) {
    const end = start + textOf([node], mask).length;
    let from = start;
    for (; ends[next] < end; next++) {
      if (typeof node === 'string') sentences.at(-1)!.push(node.slice(from - start, (from = ends[next]) - start));
      if (typeof node === 'string' || ends[next] === start) sentences.push([]);
    }
    sentences.at(-1)!.push(typeof node === 'string' ? node.slice(from - start) : node);
    start = end;
  }
  return sentences.map((sentence) => sentence.filter(Boolean));
}

/** The sentences of a text, and how to put the text together again from their translations. */
export function layOut(source: string, isHtml: boolean): { sentences: MarkedSentence[]; write: Write } {
  const escape = isHtml ? escapeText : String;
  const sentences: MarkedSentence[] = [];

  function apart(node: Inline): Write {
    if (isElement(node)) return inTurn([() => node.open, run(node.children), () => node.close]);
    if (isPiece(node)) return () => node.raw;
    return hasWords(node) ? run([node]) : () => escape(node);
  }

  function sentence(nodes: Inline[]): Write {
    // Links that stand side by side, as in a menu, make no sentence.
    const isProse = nodes.some((node) => typeof node === 'string' && /[\p{L}.!?。！？、]/u.test(node));
    if (!isProse || !hasWords(textOf(nodes)) || allIn(nodes).filter(isElement).length > MOST_ELEMENTS)
      return inTurn(nodes.map(apart));
    const marked = new MarkedSentence(nodes, escape);
    sentences.push(marked);
    return (translationOf) => translationOf(marked);
  }

  /** A label is no word of its sentence, and a name in its place would be taken for the subject. */
  function labelled(nodes: Inline[]): Write {
    const [label, next, ...rest] = nodes;
    if (typeof next !== 'string' || !isPiece(label) || !LABEL_END.test(next)) return sentence(nodes);
    const [colon] = LABEL_END.exec(next)!;
    return inTurn([() => label.raw + escape(colon), sentence([next.slice(colon.length), ...rest].filter(Boolean))]);
  }

  function run(nodes: Inline[]): Write {
    if (!hasWords(textOf(nodes))) return inTurn(nodes.map(apart));
    // An image or a comment at either end stays there.
    const shows = (node: Inline) => textOf([node], 'x').trim() !== '';
    const [first, last] = [nodes.findIndex(shows), nodes.findLastIndex(shows) + 1];
    if (last - first < nodes.length)
      return inTurn([nodes.slice(0, first), nodes.slice(first, last), nodes.slice(last)].map(run));
    const text = textOf(nodes, 'x');
    // A run with no piece or tag goes to the translator whole, as a line would.
    const parts = nodes.every((node) => typeof node === 'string') ? [nodes] : sentencesOf(nodes);
    const [before, after] = [text.slice(0, text.search(/\S/)), text.slice(text.trimEnd().length)];
    const body = inTurn(parts.map(labelled), (texts) => joinParts(texts.map((part) => part.trim())));
    return inTurn([() => escape(before), body, () => escape(after)]);
  }

  const write = inTurn(blocksOf(source, isHtml).map((block) => (typeof block === 'string' ? () => block : run(block))));
  return { sentences, write };
}
