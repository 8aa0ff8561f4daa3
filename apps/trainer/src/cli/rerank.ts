import type { Command } from 'commander';
import { executionFlags } from './execution.js';
import { file, list, number, text, withFlags, type Flag, type FlagValues } from './flags.js';
import { paraphraserFlags } from './paraphrase.js';

const METHODS = 'mean (of forward and backward scores), chrf or bleu (minimum Bayes risk), or a file from --tune';

const choosingFlags: Flag[] = [
  text(
    '--backward <model>',
    'scorers.backward',
    'scores the source given each candidate (default: a dual translating model)',
  ),
  text(
    '--forward <model>',
    'scorers.forward',
    'scores each candidate given the source (default: the translating model)',
  ),
  text('--scorer <model>', 'scorers.scorer', 'scores both ways: a dual model, or a multilingual one such as mBART'),
  number('--score-length-penalty', 'lengthPenalty', 'the power of the length that divides those scores (default: 1)'),
  number('--margin', 'margin', 'keep the plain translation unless another leads by more (default: 0, or as tuned)'),
  file('--explain', 'explain', "write each line's candidates, paraphrases and scores here, as JSON lines"),
];

const outsideFlags: Flag[] = [
  text('--command <command>', 'translator.command', 'translate with a shell command that reads and writes lines'),
  text('--url <address>', 'translator.url', 'translate with a LibreTranslate service; its key is HONYAKU_API_KEY'),
  text('--cache <folder>', 'translator.cache', "keep this translator's translations here, and use those that are"),
  number('--batch-lines', 'translator.batchLines', 'the most lines in a call (default: 512; 32 for a service)'),
  number(
    '--batch-characters',
    'translator.batchCharacters',
    'the most characters in a call (default: 2000 for a service)',
  ),
  number('--concurrency', 'translator.concurrency', 'calls under way at once (default: 1)'),
  number('--retries', 'translator.retries', 'further attempts at a call (default: 3; 5 for a service)'),
  number('--timeout', 'translator.timeoutSeconds', 'seconds for an attempt (default: 600; 60 for a service)'),
  number('--max-characters', 'translator.maxCharacters', 'the most to send in all (default: a million, with a key)'),
];

/** Those that `translate` has for reranking. */
export const rerankedFlags: Flag[] = [
  text('--rerank <method>', 'by', `pick among paraphrases' translations and --nbest candidates by ${METHODS}`),
  number('--paraphrase', 'paraphrases', 'with --rerank: also translate this many paraphrases of each line'),
  ...paraphraserFlags,
  ...choosingFlags,
  ...outsideFlags,
];

export const rerankFlags: Flag[] = [
  file('--source', 'source', "the sentences that the systems' files or --nbest translate"),
  file('--nbest', 'nbest', "candidates in Moses's format, INDEX ||| TEXT ||| FEATURES ||| SCORE"),
  file('--candidates', 'candidates', 'candidates as --explain writes them, with their sources and scores'),
  file('--paraphrases', 'paraphrases', 'from "honyaku paraphrase", to translate with --model, --command or --url'),
  text('--model <model>', 'translator.model', 'translate with a model folder or a Transformers.js model'),
  text('--by <method>', 'by', `${METHODS}; or oracle (default: mean with a scorer, else chrf)`),
  text('--direction <pair>', 'languages', "such as ja-en (default: the models')"),
  list('--reference <file>', 'references', 'report the gain and the oracle'),
  file('--tune', 'tune', 'fit the weights and the margin to --reference, and write them here'),
  text('--margin-only', 'marginOnly', 'with --tune: keep the weights of --by'),
  text('--format <format>', 'format', 'text, or jsonl for the explanations (default: text)'),
  ...choosingFlags,
  ...outsideFlags,
  ...executionFlags,
];

export function declareRerank(program: Command): void {
  withFlags(program.command('rerank'), rerankFlags)
    .description('pick the best of several translations of each line')
    .argument('[systems...]', "files of systems' translations; the first is the plain one, which wins ties")
    .action(async (systems: string[], flags: FlagValues) => {
      await (await import('../commands/rerank.js')).rerankCommand(systems, flags);
    });
}
