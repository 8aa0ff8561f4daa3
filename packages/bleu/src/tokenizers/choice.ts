import type { TokenizerName } from './index.js';

const SAMPLE_LINES = 100;
const SAMPLE_LINE_LENGTH = 200;

// Plain ranges, because compiling Unicode property classes would cost a short run a few per cent.
const KANA = /[\u3041-\u30ff\uff66-\uff9f]/g;
const IDEOGRAPHS = /[\u3400-\u9fff]/g;
const THAI_LAO_BURMESE_KHMER = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]/g;
const SPACES = /\s/g;

/** The tokeniser that the script of the text calls for, and whether spaces already part its words. */
function examine(lines: readonly (string | null | undefined)[]): { tokenizer: TokenizerName; spaced: boolean } {
  const step = Math.ceil(lines.length / SAMPLE_LINES);
  let sample = '';
  for (let i = 0; i < lines.length; i += step) sample += lines[i]?.slice(0, SAMPLE_LINE_LENGTH) ?? '';
  const count = (pattern: RegExp) => sample.length - sample.replace(pattern, '').length;
  const [kana, ideographs, others, spaces] = [KANA, IDEOGRAPHS, THAI_LAO_BURMESE_KHMER, SPACES].map(count);
  const unspacedScript = kana + ideographs + others;
  if (unspacedScript <= 0.2 * (sample.length - spaces)) return { tokenizer: '13a', spaced: true };
  const tokenizer = others > kana + ideographs ? 'char' : kana > 0.05 * ideographs ? 'ja-mecab' : 'zh';
  return { tokenizer, spaced: spaces > 0.2 * unspacedScript };
}

/** `ja-mecab` for Japanese and `zh` for Chinese, given as `ja`, `ja-JP`, `jpn_Jpan` and the like. */
export function tokenizerForLanguage(language = ''): TokenizerName | undefined {
  if (/^(ja|jpn)($|[-_])/i.test(language)) return 'ja-mecab';
  return /^(zh|zho|cmn)($|[-_])/i.test(language) ? 'zh' : undefined;
}

/** The tokeniser to score with: by the language if that settles it, and otherwise by the script of the references. */
export function suitableTokenizer(references: readonly string[], language?: string): TokenizerName {
  return tokenizerForLanguage(language) ?? examine(references).tokenizer;
}

/** The tokeniser that the text needs if it has no spaces between its words. */
export function tokenizerIfUnspaced(lines: readonly (string | null | undefined)[]): TokenizerName | undefined {
  const { tokenizer, spaced } = examine(lines);
  return spaced ? undefined : tokenizer;
}

/** A warning if a tokeniser that relies on spaces meets references that have none. */
export function unspacedWarning(metric: string, tokenizer: string, references: readonly (string | null | undefined)[]) {
  const needed = ['13a', 'intl', 'none'].includes(tokenizer) && tokenizerIfUnspaced(references);
  if (!needed) return undefined;
  const language = needed === 'ja-mecab' ? 'Japanese' : needed === 'zh' ? 'Chinese' : 'text';
  return `The references are unspaced ${language}, which the ${tokenizer} tokeniser cannot split, so ${metric} means little; use the ${needed} tokeniser.`;
}
