import type { Command } from 'commander';
import { executionFlags } from './execution.js';
import { file, list, number, text, withFlags, type Flag, type FlagValues } from './flags.js';
import { readingFlags } from './reading.js';

export const trainFlags: Flag[] = [
  file('--source', 'data.train.source', 'source sentences, one on each line; plain or .gz'),
  file('--target', 'data.train.target', 'their translations'),
  file('--documents', 'data.train.documents', "the id of each line's document"),
  file('--data', 'data.train.file', 'or one file of pairs: TSV, CSV, JSON, JSON lines, TMX, XLIFF or WMT XML'),
  file('--dev-source', 'data.dev.source', 'source sentences to validate on (default: hold some out)'),
  file('--dev-target', 'data.dev.target', 'their translations'),
  file('--dev-documents', 'data.dev.documents', "the id of each line's document"),
  file('--dev', 'data.dev.file', 'or one file of pairs to validate on'),
  ...readingFlags('data.train.'),
  text('--out <folder>', 'out', 'where the model, its checkpoint and its metrics go'),
  text('--languages <pair>', 'languages', 'such as ja-en'),
  text('--from <model>', 'from', 'fine-tune this model'),
  list('--freeze <part>', 'training.freeze', 'leave this part as it is, such as encoder'),
  text('--cache <folder>', 'cache', "for encoded corpora (default: $HONYAKU_CACHE, or the user's cache folder)"),
  text(
    '--preset <name>',
    'model.preset',
    'tiny, small or base, each also as NAME-shallow (default: to suit the corpus and the limits)',
  ),
  number('--vocabulary-size', 'vocabulary.size', 'subword pieces, or words (default: to suit the corpus)'),
  number('--max-minutes', 'training.maxMinutes', 'fit the whole run into this time'),
  number('--max-steps', 'training.maxSteps', 'fit the run into this many updates'),
  number('--max-epochs', 'training.maxEpochs', 'fit the run into this many passes over the corpus'),
  number('--batch-tokens', 'training.batchTokens', 'the most tokens on either side of a batch'),
  number('--learning-rate', 'training.learningRate', 'the peak rate'),
  number('--seed', 'training.seed', 'the same seed and --max-steps give the same model (default: 1)'),
  { flag: '--set <key=value>', key: 'set', help: 'any key of the YAML file, as in training.dropout=0.2', type: 'list' },
];

export function declareTrain(program: Command): void {
  withFlags(program.command('train'), [...trainFlags, ...executionFlags])
    .description('train a model; the same command again resumes it')
    .argument('[config]', 'a YAML file of options, which flags override')
    .action(async (config: string | undefined, flags: FlagValues) => {
      await (await import('../commands/train.js')).trainCommand(config, flags);
    });
}
