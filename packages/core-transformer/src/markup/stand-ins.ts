import { allIn, isElement, isPiece, type Inline, type Piece } from './inline.js';
import { cutAt, protectedSpans } from './tokens.js';

/** What a model is given in place of a piece, and the spellings in which it may come back. */
interface StandIn {
  text: string;
  spellings: string[];
}

/** One way to word a sentence for the model. A piece with no stand-in is left out. */
export type Disguise = Map<Piece, StandIn>;

/** Names that even a small corpus has often enough for its model to get them right. */
const NAMES = 'Tom/トム Mary/メアリー/メアリ John/ジョン Jane/ジェーン Bob/ボブ Nancy/ナンシー Jim/ジム Mike/マイク'
  .split(' ')
  .map((name) => name.split('/'));
const ROUND_NUMBERS = [20, 30, 50, 15, 12, 40, 60, 18];

const WORD = /(\d+(?:[.,]\d+)*|[０-９]+|\p{sc=Latin}+|[\p{sc=Katakana}ー]+)/u;
const JAPANESE = /[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Han}]/u;
const STANDS_FOR_NUMBER = /^%[^%]*[difuxXeEgG](?:%%)?$|count|num|total|amount|^\W+n\W+$/;

const keyOf = (word: string) => word.normalize('NFKC').toLowerCase();

function* numbers(round: number[]): Generator<string[]> {
  for (const number of round) yield [`${number}`];
  for (let number = 101; ; number++) yield [`${number}`];
}

/** The ways to try, best first. Most sentences need only one, so each is made when it is asked for. */
export function* disguisesFor(pieces: Piece[], text: string): Generator<Disguise> {
  const disguise = (standIn: (piece: Piece) => StandIn): Disguise =>
    new Map(pieces.map((piece) => [piece, standIn(piece)]));
  const own = new Set(text.split(WORD).map(keyOf));
  const isFree = (spellings: string[]) => !spellings.some((spelling) => own.has(keyOf(spelling)));
  function withWords(names: string[][], spell: (name: string[]) => string, round = ROUND_NUMBERS): Disguise {
    const [freeNames, freeNumbers] = [names.values().filter(isFree), numbers(round).filter(isFree)];
    return disguise(({ raw, kind }) => {
      const name = kind === 'placeholder' && STANDS_FOR_NUMBER.test(raw) ? undefined : freeNames.next().value;
      const spellings = name ?? freeNumbers.next().value!;
      return { text: name ? spell(name) : spellings[0], spellings };
    });
  }

  if (pieces.length > 0) {
    // A model that was trained on placeholders knows best where they go.
    if (pieces.every(({ kind }) => kind === 'placeholder'))
      yield disguise(({ raw }) => ({ text: raw, spellings: [raw] }));
    const isJapanese = JAPANESE.test(text);
    yield withWords(NAMES, (name) => name[isJapanese ? 1 : 0]);
    if (!isJapanese && text === text.toLowerCase()) yield withWords(NAMES, ([name]) => name.toLowerCase());
    // Other numbers, in case the sentence spells out one of the first, as 二十 or "twenty".
    yield withWords([], String, ROUND_NUMBERS.toReversed());
  }
  yield new Map();
}

/** The sentence as the model gets it. */
export function wordingOf(nodes: Inline[], disguise: Disguise): string {
  const leaves = allIn(nodes).flatMap((node) => {
    if (isElement(node)) return [];
    const text = isPiece(node) ? (disguise.get(node)?.text ?? '') : node;
    return [{ text, isDisguised: isPiece(node) && text !== node.raw }];
  });
  const spaced = leaves.map(({ text, isDisguised }, i) => {
    const before = leaves[i - 1];
    const seam = before && (isDisguised || before.isDisguised) ? before.text.slice(-1) + text.slice(0, 1) : '';
    return /^(?:[\w<{%$][\w>}]|[\p{sc=Katakana}ー]{2})$/u.test(seam) ? ` ${text}` : text;
  });
  return spaced
    .join('')
    .replace(/\s{2,}|[\n\r\t\u00a0]/g, ' ')
    .trim();
}

/** A translation with a piece for each stand-in in it. A repeat, or a piece that the model made up, is dropped. */
export function unmask(translation: string, disguise: Disguise) {
  const unfound = new Map<string, Piece[]>();
  for (const [piece, { spellings }] of [...disguise].reverse())
    for (const spelling of spellings) unfound.getOrInsert(keyOf(spelling), []).push(piece);
  const found = new Set<Piece>();
  let dropped = 0;
  function claim(word: string): string | Piece {
    const piece = unfound.get(keyOf(word))?.pop();
    if (piece && !found.has(piece)) return (found.add(piece), piece);
    dropped++;
    return ' ';
  }
  const parts = cutAt(translation, protectedSpans(translation)).flatMap((part) =>
    typeof part === 'string'
      ? part.split(WORD).map((word) => (unfound.has(keyOf(word)) ? claim(word) : word))
      : [claim(part.raw)],
  );
  return { parts, found, dropped };
}
