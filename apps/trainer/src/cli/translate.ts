import { Option, type Command } from 'commander';
import { executionFlags } from './execution.js';
import { file, number, text, withFlags, type Flag, type FlagValues } from './flags.js';
import { rerankedFlags } from './rerank.js';

export const translateFlags: Flag[] = [
  file('-i, --input', 'input.path', 'plain or .gz (default: standard input)'),
  text(
    '--input-format <format>',
    'input.format',
    "text; jsonl with each line's tags, document or context; or html (default: by the file's ending)",
  ),
  text('--unprotected', 'input.unprotected', 'give addresses, placeholders and tags to the model like any other text'),
  {
    flag: '--tag <facet=value>',
    key: 'input.tags',
    help: "for a model with tags (default: the model's own)",
    type: 'list',
  },
  file(
    '--documents',
    'input.documents',
    "each line's document id, for a model with context (default: blank lines part documents)",
  ),
  text('--independent', 'input.independent', 'the lines are unrelated, so none is context for the next'),
  text('--shard <i/n>', 'input.shard', 'translate only the i-th of n contiguous parts of the file, counting from 1'),
  text('--format <format>', 'format', 'text or jsonl (default: text, or jsonl with --nbest)'),
  number('--beam', 'beam', 'the width of the beam (default: 5)'),
  number('--nbest', 'nbest', 'translations for each line (default: 1)'),
  number('--length-penalty', 'lengthPenalty', 'the power of the length that divides a log-probability (default: 1)'),
  number('--min-length', 'minLength', "the fewest tokens in a sentence's translation (default: 1)"),
  number('--max-length', 'maxLength', "the most tokens in a sentence's translation (default: by its length)"),
  text('--direction <pair>', 'input.direction', 'for a model that has more than one'),
  text('--rescore', 'rescore', 'rank the beam again by how well each translation reconstructs its source'),
  number('--rescore-weight', 'rescoring.weight', "rescore with this weight (default: that of the model's training)"),
  text('--sample', 'sample', 'draw translations at random, in place of beam search'),
  number('--temperature', 'sampling.temperature', 'sample at this temperature (default: 1)'),
  number('--top-k', 'sampling.topK', 'sample among this many likeliest tokens'),
  number('--seed', 'sampling.seed', 'sample with this seed (default: 1)'),
  text('--int8', 'int8', 'multiply in 8-bit integers: faster on the CPU, and changes some translations'),
  text('--shortlist', 'shortlist', 'use what "honyaku shortlist" learned: faster, and changes some translations'),
  number(
    '--workers',
    'workers',
    'threads that each take whole batches (default: one for each core, for a large input)',
  ),
];

export const shortlistFlags: Flag[] = [
  file('--source', 'source', "the model's training sentences, or others of the kind; plain or .gz"),
  file('--target', 'target', 'their translations'),
  number('--pairs', 'pairs', 'learn from a random sample of this many, if there are more (default: 1000000)'),
  ...executionFlags.filter(({ key }) => key === 'plugins'),
];

export function declareTranslate(program: Command): void {
  withFlags(program.command('translate'), [...translateFlags, ...rerankedFlags, ...executionFlags])
    .description('translate a file or a pipe, line by line')
    .argument('[models...]', 'a model folder, or several to translate as an ensemble')
    .action(async (models: string[], flags: FlagValues, command: Command) => {
      if (rerankedFlags.some(({ flag }) => new Option(flag).attributeName() in flags))
        return (await import('../commands/translate-reranked.js')).translateReranked(models, flags);
      if (models.length === 0) command.error("missing required argument 'models'");
      await (await import('../commands/translate.js')).translateCommand(models, flags);
    });

  withFlags(program.command('shortlist'), shortlistFlags)
    .description('learn which target tokens each source token calls for, for translate --shortlist')
    .argument('<model>', 'a model folder, into which it is written')
    .action(async (model: string, flags: FlagValues) => {
      await (await import('../commands/shortlist.js')).shortlistCommand(model, flags);
    });
}
