import { MAX_ALIGNED_TOKENS, trainAligner, type ParallelRecord } from '@honyaku/corpus';
import { repeatable } from '@honyaku/common';
import { isWord } from '../words.js';
import { Lexicon } from './lexicon.js';
import { forEachPhrasePair } from './phrase-pairs.js';
import type { TableEntry } from './table-file.js';

type Pairs = Iterable<ParallelRecord> | AsyncIterable<ParallelRecord>;

const LONGEST_PHRASE = 3;
/** A paraphrase less likely than this is left out. */
const LEAST_PROBABILITY = 0.3;
/** A rare word is often linked by mistake to a common one, of whose translations it is then a tiny share. */
const LEAST_SHARE = 0.03;

/** Counts under two keys. */
class Counts extends Map<string, Map<string, number>> {
  add(outer: string, inner: string): void {
    const own = this.getOrInsertComputed(outer, () => new Map());
    own.set(inner, (own.get(inner) ?? 0) + 1);
  }
}

const sum = (counts: Map<string, number>) => counts.values().reduce((total, count) => total + count, 0);

async function alignedPairs(records: Pairs, lexicon: Lexicon) {
  const sources = repeatable(async function* () {
    for await (const { source } of records) yield source;
  });
  const ofSource = await Lexicon.of(sources, { preparation: ['lowercase'] });
  const pairs: { source: Int32Array; target: Int32Array }[] = [];
  for await (const record of records) {
    const [source, target] = [ofSource.split(record.source).numbers, lexicon.split(record.target).numbers];
    if (Math.max(source.length, target.length) > MAX_ALIGNED_TOKENS) continue;
    pairs.push({ source: Int32Array.from(source), target: Int32Array.from(target) });
  }
  const aligner = trainAligner<number>(pairs);
  return { pairs, aligner };
}

/**
 * Paraphrases of the rare target words, and of phrases around them if `phrases`, from a parallel corpus alone: two
 * phrases that translate the same source phrase f reword each other, with p(b | a) = Σ p(f | a) p(b | f).
 */
export async function pivotTable(records: Pairs, lexicon: Lexicon, { phrases = false } = {}): Promise<TableEntry[]> {
  const { pairs, aligner } = await alignedPairs(records, lexicon);
  // Names and the like are capitalised, and two of them that share a link are seldom the same thing.
  const isPlain = Array.from({ length: lexicon.size + 1 }, (_, number) => {
    return number > 0 && isWord(lexicon.word(number).replaceAll('-', '')) && !/\p{Lu}/u.test(lexicon.word(number));
  });
  // Only the surest links. They are held flat, since arrays of pairs would take most of the memory.
  const links = pairs.map((pair) => Uint16Array.from(aligner.align(pair, 'intersection').flat()));
  function forEach(visit: (source: string, target: Int32Array) => void): void {
    pairs.forEach(({ source, target }, n) => {
      const own = Array.from({ length: links[n].length / 2 }, (_, i): [number, number] => [
        links[n][2 * i],
        links[n][2 * i + 1],
      ]);
      forEachPhrasePair(source, target, own, phrases ? LONGEST_PHRASE : 1, (from, to) => visit(from.join(), to));
    });
  }

  // The first pass finds which source phrases matter, so that the second need not count them all.
  const [pivotsOf, translationsOf] = [new Counts(), new Counts()];
  const isRewritable = (words: Int32Array) => words.every((word) => isPlain[word]);
  forEach((pivot, words) => {
    if (!words.some(lexicon.isRare) || !isRewritable(words)) return;
    pivotsOf.add(words.join(), pivot);
    translationsOf.set(pivot, new Map());
  });
  forEach((pivot, words) => translationsOf.has(pivot) && translationsOf.add(pivot, words.join()));

  const totals = new Map([...translationsOf].map(([pivot, counts]) => [pivot, sum(counts)]));
  const numbersOf = (key: string) => Int32Array.from(key.split(','), Number);
  const textOf = (key: string) => Array.from(numbersOf(key), (number) => lexicon.word(number)).join(' ');
  return [...pivotsOf].flatMap(([phrase, pivots]) => {
    const chances = new Map<string, number>();
    const seen = sum(pivots);
    for (const [pivot, count] of pivots) {
      const total = totals.get(pivot)!;
      if (count / total < LEAST_SHARE) continue;
      for (const [other, shared] of translationsOf.get(pivot)!)
        chances.set(other, (chances.get(other) ?? 0) + (count / seen) * (shared / total));
    }
    return [...chances]
      .filter(([other, chance]) => other !== phrase && chance >= LEAST_PROBABILITY && isRewritable(numbersOf(other)))
      .map(([other, probability]) => ({ phrase: textOf(phrase), paraphrase: textOf(other), probability }));
  });
}
