import type { Command } from 'commander';
import { executionFlags } from './execution.js';
import { file, number, text, withFlags, type Flag, type FlagValues } from './flags.js';

export const translateFlags: Flag[] = [
  file('-i, --input', 'input', 'plain or .gz (default: standard input)'),
  text('--format <format>', 'format', 'text or jsonl (default: text, or jsonl with --nbest)'),
  number('--beam', 'beam', 'the width of the beam (default: 5)'),
  number('--nbest', 'nbest', 'translations for each line (default: 1)'),
  number('--length-penalty', 'lengthPenalty', 'the power of the length that divides a log-probability (default: 1)'),
  number('--max-length', 'maxLength', "the most tokens in a sentence's translation (default: by its length)"),
  text('--direction <pair>', 'direction', 'for a model that has more than one'),
  text('--sample', 'sample', 'draw translations at random, in place of beam search'),
  number('--temperature', 'sampling.temperature', 'sample at this temperature (default: 1)'),
  number('--top-k', 'sampling.topK', 'sample among this many likeliest tokens'),
  number('--seed', 'sampling.seed', 'sample with this seed (default: 1)'),
];

export function declareTranslate(program: Command): void {
  withFlags(program.command('translate'), [...translateFlags, ...executionFlags])
    .description('translate a file or a pipe, line by line')
    .argument('<model>', 'a model folder')
    .action(async (model: string, flags: FlagValues) => {
      await (await import('../commands/translate.js')).translateCommand(model, flags);
    });
}
