import { readLines } from '@honyaku/common/lines';
import { parsePharaoh, type Link, type ParallelRecord } from '@honyaku/corpus';
import { loadSegmenterSync } from '@honyaku/segment';
import { dataFile } from '../test-support.js';

export interface WordPair {
  source: string[];
  target: string[];
}

/** Pairs that are added to the training text, and what is known of their links. */
export interface Judge {
  pairs: WordPair[];
  measure(links: Link[][]): Record<string, number>;
}

const japaneseWords = (text: string) =>
  loadSegmenterSync()
    .split(text.toLowerCase())
    .filter((word) => word.trim() !== '');
const englishWords = (text: string) => text.toLowerCase().match(/'s\b|[\p{L}\p{N}]+(?:-[\p{L}\p{N}]+)*|\S/gu) ?? [];

/** Every aligner gets these same words. */
export const splitWords = (records: ParallelRecord[]): WordPair[] =>
  records
    .map(({ source, target }) => ({ source: japaneseWords(source), target: englishWords(target) }))
    .filter(({ source, target }) => source.length > 0 && target.length > 0);

/** For each of `words`, the positions of the `others` that share a character with it. Both spell the same text. */
function overlaps(words: string[], others: string[]): number[][] {
  const owners = others.flatMap((word, position) => Array<number>(word.length).fill(position));
  let at = 0;
  return words.map((word) => [...new Set(owners.slice(at, (at += word.length)))]);
}

/**
 * Gold links, counted from 1 in `PREFIX.gold`, for the `Japanese ||| English` lines of `PREFIX.src-tgt`. Their Japanese
 * is split again as the training text is, and each link passes to the words that it overlaps.
 */
export async function goldJudge(prefix: string): Promise<Judge> {
  const lines = (await readLines(`${prefix}.src-tgt`)).map((line) =>
    line.split(' ||| ').map((side) => side.split(' ')),
  );
  const pairs = lines.map(([source, target]) => ({ source: japaneseWords(source.join('')), target }));
  const gold = (await readLines(`${prefix}.gold`)).map((line, n) => {
    const ours = overlaps(lines[n][0], pairs[n].source);
    return new Set(parsePharaoh(line).flatMap(([i, j]) => ours[i - 1].map((word) => `${word},${j - 1}`)));
  });
  const wanted = gold.reduce((sum, links) => sum + links.size, 0);
  return {
    pairs,
    measure(links) {
      const found = links.flat().length;
      const right = links.flatMap((own, n) => own.filter((link) => gold[n].has(link.join()))).length;
      return {
        precision: (100 * right) / found,
        recall: (100 * right) / wanted,
        AER: 100 - (200 * right) / (found + wanted),
      };
    },
  };
}

async function readTrees(name: string) {
  const blocks = (await readLines(dataFile(name))).join('\n').trim().split('\n\n');
  return blocks.map((block) =>
    block
      .split('\n')
      .filter((line) => /^\d+\t/.test(line))
      .map((line) => line.split('\t'))
      .map((cells) => ({ word: cells[1].toLowerCase().replace(/\s/g, '_'), head: Number(cells[6]) - 1 })),
  );
}

/** No gold links: the share of the English dependency arcs that the links carry onto a Japanese arc. */
export async function treebankJudge(): Promise<Judge> {
  const [japanese, english] = await Promise.all(['ja', 'en'].map((code) => readTrees(`ud/${code}_pud.conllu.gz`)));
  const wordsOf = (tree: { word: string }[]) => tree.map(({ word }) => word);
  return {
    pairs: japanese.map((tree, n) => ({ source: wordsOf(tree), target: wordsOf(english[n]) })),
    measure(links) {
      const carried = english.flatMap((tree, n) => {
        const partners = (word: number) => links[n].filter((link) => link[1] === word).map((link) => link[0]);
        const isArc = (a: number, b: number) => japanese[n][a].head === b || japanese[n][b].head === a;
        return tree.flatMap(({ head }, word) =>
          head < 0 ? [] : [partners(word).some((a) => partners(head).some((b) => isArc(a, b)))],
        );
      });
      return {
        'arcs carried': (100 * carried.filter(Boolean).length) / carried.length,
        'links a pair': links.flat().length / links.length,
      };
    },
  };
}
