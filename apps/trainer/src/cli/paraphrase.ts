import type { Command } from 'commander';
import { executionFlags } from './execution.js';
import { file, list, number, text, withFlags, type Flag, type FlagValues } from './flags.js';

export const protectionFlags: Flag[] = [
  file('--names', 'names', 'names that no paraphrase may change, one a line'),
  list('--unprotect <kind>', 'unprotect', 'let paraphrases change numbers, urls or placeholders'),
];

/** The keys of `paraphraserSchema`, under `paraphraser`, for every command that paraphrases. */
export const paraphraserFlags: Flag[] = [
  text(
    '--masked-model <model>',
    'words.model',
    'replace words with this BERT, a folder or a hub model (default: google-bert/bert-base-multilingual-cased)',
  ),
  file('--vectors', 'words.vectors', 'fastText .bin or .vec, which favours new words that mean the same'),
  number('--fillers', 'words.fillers', 'new words to weigh for each word (default: 10, or as many as the paraphrases)'),
  text('--masked-int8', 'words.int8', 'run the BERT in 8-bit integers: faster, and changes some paraphrases'),
  text('--denoiser <model>', 'denoiser.model', 'reword whole sentences with a model from "honyaku denoiser"'),
  text(
    '--multilingual <model>',
    'multilingual.model',
    'or with M2M-100, NLLB or mBART in ONNX, a folder or a hub model',
  ),
  text('--language <code>', 'multilingual.language', 'with --multilingual: the language of the sentences, such as ja'),
  ...protectionFlags,
].map((flag) => ({ ...flag, key: `paraphraser.${flag.key}` }));

export const paraphraseFlags: Flag[] = [
  file('-i, --input', 'input', 'a sentence a line, plain or .gz (default: standard input)'),
  number('-k, --count', 'count', 'the most paraphrases for each line (default: 5)'),
  text('--format <format>', 'format', 'jsonl, or text for "line ||| paraphrase ||| score" (default: jsonl)'),
  ...paraphraserFlags,
  ...executionFlags.filter(({ key }) => key === 'device' || key === 'threads'),
];

export const vectorsFlags: Flag[] = [
  file('--out', 'out', 'the fastText .bin to write'),
  text('--overwrite', 'overwrite', 'replace that file if it exists'),
  number('--dimensions', 'dimensions', 'numbers in a vector (default: 100)'),
  number('--epochs', 'epochs', 'passes over the text (default: 5)'),
  number('--min-count', 'minCount', 'rarer words are known by their subwords alone (default: 5)'),
  number('--buckets', 'buckets', 'rows that the subwords share (default: by the size of the text)'),
  ...executionFlags.filter(({ key }) => key === 'threads'),
];

export function declareParaphrase(program: Command): void {
  withFlags(program.command('paraphrase'), paraphraseFlags)
    .description('reword each line in several ways')
    .action(async (flags: FlagValues) => (await import('../commands/paraphrase.js')).paraphraseCommand(flags));

  withFlags(program.command('vectors'), vectorsFlags)
    .description('train the fastText word vectors that paraphrase uses')
    .argument('<texts...>', 'raw text in one language, a sentence a line; plain, .gz, or - for standard input')
    .action(async (texts: string[], flags: FlagValues) => {
      await (await import('../commands/vectors.js')).vectorsCommand(texts, flags);
    });
}
