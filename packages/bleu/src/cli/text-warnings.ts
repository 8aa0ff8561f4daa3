// Text that is probably not what its user meant to score. Mending it would change sacreBLEU's scores, so we only warn.
import type { Options } from './flags.js';
import type { TestSet, Text } from './inputs.js';
import { chosenMetrics } from './plan.js';

const TOKENISED_LINES = 100;
/** Accents, kana's voicing marks and Hangul's vowels, as characters of their own. */
const COMBINING = /[\u0300-\u036f\u3099\u309a]|[\u1161-\u1175]/;
// eslint-disable-next-line no-control-regex -- these two are what we look for
const NUL_OR_ESCAPE = /[\0\x1b]/;

function tokenisedSystems(options: Options, systems: Text[]): string[] {
  if (options.force || options.tokenize === 'none' || !chosenMetrics(options).includes('bleu')) return [];
  const advice = 'so its BLEU is not comparable with others; detokenise it, or add --force';
  return systems
    .filter(({ lines }) => lines.filter((line) => line.endsWith(' .')).length >= TOKENISED_LINES)
    .map(({ name }) => `${name} looks tokenised, ${advice}.`);
}

function tabbedReferences(options: Options, references: Text[]): string[] {
  const tabbed = references.find(({ lines }) => lines.every((line) => line.includes('\t')));
  if (!tabbed || options['num-refs'] !== undefined) return [];
  return [`Every line of ${tabbed.name} has a tab; if its columns are separate references, add --num-refs.`];
}

/** Names the first line of each text that has the problem. */
function lineWarnings(texts: Text[], hasProblem: (line: string) => boolean, problem: string): string[] {
  return texts.flatMap(({ name, lines }) => {
    const index = lines.findIndex(hasProblem);
    return index < 0 ? [] : [`${name}, line ${index + 1}: ${problem}.`];
  });
}

/** A stray combining mark is the writer's. A file with no composed character at all was saved that way. */
const isDecomposed = ({ lines }: Text) =>
  lines.some((line) => COMBINING.test(line) && line !== line.normalize('NFC')) &&
  lines.every((line) => line === line.normalize('NFD'));

function mixedNormalization(texts: Text[]): string[] {
  const decomposed = texts.filter(isDecomposed);
  if (decomposed.length === texts.length) return [];
  return decomposed.map(
    ({ name }) => `${name} has decomposed characters (NFD), which never match composed ones; convert it to NFC.`,
  );
}

export function textWarnings(options: Options, { references, systems }: TestSet): string[] {
  const texts = [...references, ...systems];
  return [
    ...tokenisedSystems(options, systems),
    ...tabbedReferences(options, references),
    ...lineWarnings(references, (line) => line === '', 'a blank reference counts as a translation of no words'),
    ...lineWarnings(
      texts,
      (line) => NUL_OR_ESCAPE.test(line),
      'a NUL or a terminal colour code is scored as text; save the file as plain UTF-8',
    ),
    ...mixedNormalization(texts),
  ];
}
