import { AttentionReader, type Model, type Sentence, type Side } from '@honyaku/core-transformer';
import type { ParsedWord } from '@honyaku/corpus';
import type { Execution } from '@honyaku/engine';
import type { HeadPair } from '../attention/heads.js';
import { checkParse, parseOf } from '../attention/parses.js';
import { pieceHeads, piecesOfWords, type WordPieces } from '../attention/pieces.js';
import { treeFrom, unitsOf, unitWeights } from './word-arcs.js';

/** For each word that a decoder could attach, since its head is not yet to come: whether it did. */
function decoderHits(weights: Float32Array[], pieces: WordPieces, gold: ParsedWord[]): boolean[] {
  const [units, heads] = [unitsOf(pieces), pieceHeads(pieces, gold)];
  return unitWeights(weights, units).flatMap((row, unit) => {
    const head = heads[units[unit].last];
    if (head === null || head > units[unit].last) return [];
    const { first, last } = units[Math.max(0, row.indexOf(Math.max(...row)))];
    return first <= head && head <= last;
  });
}

/** Unlabelled attachment scores in percent, for the sides on which the dev set has parses. */
export async function measureAttachment(model: Model, pair: HeadPair, dev: Sentence[], execution: Execution) {
  const { encoder, decoder } = pair;
  if (!dev.some((sentence) => parseOf(sentence, 'source') ?? parseOf(sentence, 'target'))) return {};
  const reader = new AttentionReader(model, [encoder, decoder], execution);
  const weights = await reader.weights(dev).finally(() => reader.dispose());
  const parsedIn = (language: Side, key: Side) =>
    dev.flatMap((sentence, index) => {
      const [text, gold] = [sentence[key]!, parseOf(sentence, language)];
      if (!gold) return [];
      checkParse(text, gold, language);
      return { index, text, gold, pieces: piecesOfWords(model.network.tokenizers[language], text, gold) };
    });

  const [inputs, outputs] = [parsedIn(encoder.language, 'source'), parsedIn(decoder.language, 'target')];
  const encoded = inputs.flatMap(({ index, text, gold, pieces }) =>
    treeFrom(weights[index][0], pieces, text, gold).flatMap(({ head }, word) =>
      gold[word].head === null ? [] : head === gold[word].head,
    ),
  );
  const decoded = outputs.flatMap(({ index, gold, pieces }) => decoderHits(weights[index][1], pieces, gold));
  const arcs = outputs.flatMap(({ gold }) => gold.filter(({ head }) => head !== null));
  const shares = {
    'encoder UAS': encoded.filter(Boolean).length / encoded.length,
    'decoder UAS': decoded.filter(Boolean).length / decoded.length,
    'decoder coverage': decoded.length / arcs.length,
  };
  return Object.fromEntries(
    Object.entries(shares).flatMap(([name, share]) => (share >= 0 ? [[name, 100 * share]] : [])),
  );
}
