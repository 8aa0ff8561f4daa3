import { hash } from 'node:crypto';
import { HonyakuError } from '@honyaku/common';
import type { Files } from '@honyaku/core-transformer';
import { z } from 'zod';
import { Rules, TABLE_SIZE } from './rules.js';
import { bySide, SIDES, type Sides } from '../sides.js';
import { SPLITTINGS, type Splitting } from './words.js';

/** Both sides are kept, since a model with two directions parses either. */
export type Grammar = Sides<{ splitting: Splitting; rules: Rules }>;

const WORDS = 'grammar.json';
/** The source's table and then the target's, as float32. */
const WEIGHTS = 'grammar.bin';
const FORMAT_VERSION = 1;

const side = z.strictObject({ splitting: z.enum(SPLITTINGS), words: z.array(z.string()) });
const schema = z.strictObject({
  formatVersion: z.literal(FORMAT_VERSION),
  weightsSha256: z.string(),
  source: side,
  target: side,
});

const sha256 = (bytes: Uint8Array) => hash('sha256', bytes);

export const hasGrammar = (files?: Files): files is Files => files !== undefined && WORDS in files;

export function writeGrammar(grammar: Grammar): Files {
  const weights = Buffer.concat(SIDES.map((side) => new Uint8Array(grammar[side].rules.weights.buffer)));
  const sides = bySide((side) => ({ splitting: grammar[side].splitting, words: grammar[side].rules.words }));
  const json = JSON.stringify({ formatVersion: FORMAT_VERSION, weightsSha256: sha256(weights), ...sides });
  return { [WORDS]: Buffer.from(`${json}\n`), [WEIGHTS]: weights };
}

export function readGrammar(files: Files): Grammar {
  try {
    const stored = schema.parse(JSON.parse(new TextDecoder().decode(files[WORDS])));
    if (sha256(files[WEIGHTS]) !== stored.weightsSha256) throw new Error('The checksum differs.');
    // The copy starts on a multiple of four bytes.
    const { buffer } = new Uint8Array(files[WEIGHTS]);
    return bySide((side) => {
      const weights = new Float32Array(buffer, 4 * TABLE_SIZE * SIDES.indexOf(side), TABLE_SIZE).slice();
      return { splitting: stored[side].splitting, rules: new Rules(stored[side].words, weights) };
    });
  } catch (cause) {
    const problem = `The model's ${WORDS} or ${WEIGHTS} is damaged, or from a later Honyaku`;
    throw new HonyakuError('model', `${problem}; copy its techniques/syncsyntax folder again, or upgrade.`, { cause });
  }
}
