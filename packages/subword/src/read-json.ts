import { isDeepStrictEqual } from 'node:util';
import { HonyakuError, isObject, type JsonObject } from '@honyaku/common';
import { damaged } from './damaged.js';
import { BYTE_PIECES, isCharacter, looksLikeByte, SPECIAL_TOKENS, type BpeModel } from './model.js';
import { PREPARATION_STEPS, type PreparationStep } from './preparation.js';
import { MODEL_SETTINGS, pipeline, STEP_TYPES } from './write-json.js';

function requireSettings(found: JsonObject, expected: JsonObject, prefix = ''): void {
  for (const key of new Set([...Object.keys(expected), ...Object.keys(found)])) {
    if (isDeepStrictEqual(found[key] ?? null, expected[key] ?? null)) continue;
    throw new HonyakuError(
      'model',
      `The tokenizer file's ${JSON.stringify(prefix + key)} is not one that this version applies; use an unedited file that Honyaku wrote, or upgrade Honyaku.`,
    );
  }
}

function readPieces(vocab: unknown): string[] {
  if (!isObject(vocab)) throw damaged('it has no vocabulary');
  const entries = Object.entries(vocab).sort(([, a], [, b]) => Number(a) - Number(b));
  const gap = entries.findIndex(([, id], index) => id !== index);
  if (gap >= 0) throw damaged(`the ids skip or repeat near ${gap}`);
  const missing = [...SPECIAL_TOKENS, ...BYTE_PIECES].find((piece) => !Object.hasOwn(vocab, piece));
  if (missing !== undefined) throw damaged(`the piece ${missing} is missing`);
  return entries.map(([piece]) => piece);
}

/** Also gives every piece that text can encode to. */
function readMerges(list: unknown, pieces: readonly string[]) {
  if (!Array.isArray(list)) throw damaged('it has no list of merges');
  const unmade = new Set(pieces.filter((piece) => !looksLikeByte(piece) && !SPECIAL_TOKENS.includes(piece)));
  const made = new Set<unknown>(pieces.filter(isCharacter));
  const isMadePair = (merge: unknown): merge is [string, string] =>
    Array.isArray(merge) && merge.length === 2 && merge.every((piece) => made.has(piece));
  const merges = list.map((merge: unknown, index) => {
    if (!isMadePair(merge) || !unmade.delete(merge.join(''))) {
      throw damaged(`merge ${index + 1} does not join two earlier pieces into a new one`);
    }
    made.add(merge.join(''));
    return merge;
  });
  return { merges, textPieces: new Set([...BYTE_PIECES, ...made]) };
}

/** The steps that the file seems to have. The caller then checks that it is exactly as they would be written. */
function readPreparation({ normalizer, pre_tokenizer }: JsonObject): PreparationStep[] {
  const parts = [normalizer, pre_tokenizer].filter(isObject).flatMap((part) => part.normalizers ?? part.pretokenizers);
  return PREPARATION_STEPS.filter((step) => parts.some((part) => isObject(part) && part.type === STEP_TYPES[step]));
}

export function readModel(file: JsonObject, model: JsonObject): { model: BpeModel; preparation: PreparationStep[] } {
  const { decoder } = file;
  const preparation = readPreparation(file);
  const { vocab, merges: mergeList, ...settings } = model;
  // Settings come first, so that another tool's sound file is not called damaged.
  requireSettings(settings, MODEL_SETTINGS, 'model.');
  requireSettings({ ...file, model: null, decoder: null }, { ...pipeline([], preparation), decoder: null });
  const pieces = readPieces(vocab);
  const { merges, textPieces } = readMerges(mergeList, pieces);
  const reserved = pieces.filter((piece) => !textPieces.has(piece));
  // The decoder names the reserved tokens, so this also catches a piece that has lost its merge.
  requireSettings({ decoder }, { decoder: pipeline(reserved, preparation).decoder });
  return { model: { pieces, merges, reserved }, preparation };
}
