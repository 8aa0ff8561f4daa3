// The compiled dictionary is a JSON header and then typed arrays, used where they lie: loading parses nothing large.

/** Widest elements first, so that every array is aligned. Bytes are little-endian. */
const ARRAYS = {
  /** The trie is in breadth-first order: node n's children are firstChild[n] up to firstChild[n + 1]. */
  firstChild: Int32Array,
  /** Likewise the entries of the word that ends at each node. */
  firstEntry: Int32Array,
  /** The root's child for each UTF-16 unit, or 0. */
  rootChild: Uint16Array,
  /** The UTF-16 unit that leads to each node. */
  label: Uint16Array,
  /** IPADIC gives every entry one context on both sides, and the context fixes a known word's tag. */
  entryContext: Uint16Array,
  entryCost: Int16Array,
  /** The cost of one context after another, at `[next * contexts + previous]`. */
  connectionCost: Int16Array,
  /** A bit for each category that a UTF-16 unit belongs to. */
  categoryBits: Uint16Array,
  /** The category whose rules apply to an unknown word that starts with the unit. */
  mainCategory: Uint8Array,
};

/** How MeCab guesses unknown words that start with a character of one kind. */
export interface Category {
  /** Guess even where a known word starts. */
  always: boolean;
  /** Guess the whole run of such characters. */
  wholeRun: boolean;
  /** Guess words of up to this many characters. */
  upTo: number;
  firstEntry: number;
  endEntry: number;
}

export interface Tag {
  /** IPADIC's part of speech, from general to specific, such as `['名詞', '固有名詞', '地域', '国']`. */
  partOfSpeech: readonly string[];
  /** For words that inflect, such as `{ type: '一段', form: '連用形' }`. */
  conjugation?: { readonly type: string; readonly form: string };
}

interface Header {
  categories: Category[];
  /** By context. */
  tags: Tag[];
  /** The entries from here on are guesses at unknown words. */
  firstGuess: number;
  /** By entry, from `firstGuess`. */
  guessTags: Tag[];
}

type ArrayName = keyof typeof ARRAYS;
export type Arrays = { [Name in ArrayName]: (typeof ARRAYS)[Name]['prototype'] };
export type Dictionary = Header & Arrays;
const ARRAY_NAMES = Object.keys(ARRAYS) as ArrayName[];

export function encodeDictionary(header: Header, arrays: Arrays): Uint8Array[] {
  const json = new TextEncoder().encode(JSON.stringify([header, ARRAY_NAMES.map((name) => arrays[name].length)]));
  const padding = new Uint8Array(-json.length & 3).fill(0x20);
  const parts = [
    Uint32Array.of(json.length + padding.length),
    json,
    padding,
    ...ARRAY_NAMES.map((name) => arrays[name]),
  ];
  return parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
}

/** `bytes` must start on a multiple of 4, as a whole file does. */
export function decodeDictionary(bytes: Uint8Array): Dictionary {
  const buffer = bytes.buffer as ArrayBuffer;
  let offset = 4 + new Uint32Array(buffer, bytes.byteOffset, 1)[0];
  const [header, lengths] = JSON.parse(new TextDecoder().decode(bytes.subarray(4, offset))) as [Header, number[]];
  const arrays = ARRAY_NAMES.map((name, i) => {
    const array = new ARRAYS[name](buffer, bytes.byteOffset + offset, lengths[i]);
    offset += array.byteLength;
    return [name, array];
  });
  return { ...header, ...(Object.fromEntries(arrays) as Arrays) };
}
