import { HonyakuError } from '@honyaku/common';
import { loadSegmenter, loadSegmenterSync } from '@honyaku/segment';
import { splitWords, trim, trimEnd } from '../python-text.js';
import { tokenize13a, tokenizeChinese, tokenizeInternational } from './mteval.js';

/** Splits a line into tokens. Signatures show its `signature`, or "custom" if it has none. */
export type Tokenizer = ((line: string) => string[]) & { signature?: string };

export const TOKENIZER_NAMES = ['13a', 'intl', 'char', 'zh', 'none', 'ja-mecab'] as const;
export type TokenizerName = (typeof TOKENIZER_NAMES)[number];

const signed = (signature: string, tokenize: Tokenizer): Tokenizer =>
  Object.assign((line: string) => tokenize(line), { signature });

const tokenizers: Record<TokenizerName, () => Tokenizer> = {
  '13a': () => signed('13a', tokenize13a),
  intl: () => signed('intl', tokenizeInternational),
  char: () => signed('char', (line) => [...splitWords(line).join('')]),
  zh: () => signed('zh', tokenizeChinese),
  none: () => signed('none', splitWords),
  'ja-mecab': () => {
    const segmenter = loadSegmenterSync();
    // MeCab makes words of white space such as U+3000, which sacreBLEU then drops. The signature is sacreBLEU's too.
    return signed('ja-mecab-0.996-IPA', (line) => splitWords(segmenter.split(trim(line)).join(' ')));
  },
};

function tokenizerNamed(name: TokenizerName): Tokenizer {
  if (TOKENIZER_NAMES.includes(name)) return tokenizers[name]();
  throw new HonyakuError('option', `There is no tokeniser "${name}"; choose from ${TOKENIZER_NAMES.join(', ')}.`);
}

/** Any tokeniser, as a function. A browser must get `ja-mecab` this way, because it has a dictionary to fetch. */
export async function loadTokenizer(name: TokenizerName): Promise<Tokenizer> {
  if (name === 'ja-mecab') await loadSegmenter();
  return tokenizerNamed(name);
}

export interface TokenOptions {
  /** A name, or your own function. The default is `13a`. */
  tokenize?: TokenizerName | Tokenizer;
  lowercase?: boolean;
}

/** Everything that happens to a line before its tokens are compared. */
export function lineTokenizer({ tokenize = '13a', lowercase }: TokenOptions): Tokenizer & { signature: string } {
  const tokenizer = typeof tokenize === 'function' ? tokenize : tokenizerNamed(tokenize);
  const signature = tokenizer.signature ?? 'custom';
  return Object.assign((line: string) => tokenizer(trimEnd(lowercase ? line.toLowerCase() : line)), { signature });
}
