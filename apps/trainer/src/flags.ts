/** A flag is another way to write one key of a command's schema, so the schema checks both. */
export interface Flag {
  flag: string;
  /** The key, with dots between its levels. */
  key: string;
  help: string;
  /** The default is text, or a switch if the flag takes no value. A list may be given more than once, and a file may not. */
  type?: 'number' | 'list' | 'file';
}

/** As commander gives them: by the flag's name in camel case. */
export type FlagValues = Record<string, string | string[] | boolean | undefined>;

const text = (flag: string, key: string, help: string): Flag => ({ flag, key, help });
const file = (flag: string, key: string, help: string): Flag => ({ flag: `${flag} <file>`, key, help, type: 'file' });
const number = (flag: string, key: string, help: string): Flag => ({ flag: `${flag} <n>`, key, help, type: 'number' });

export const executionFlags: Flag[] = [
  { flag: '--plugin <name>', key: 'plugins', help: 'load a plug-in by package or path; may be repeated', type: 'list' },
  text('--device <device>', 'device', 'auto or cpu'),
  number('--threads', 'threads', 'CPU threads (default: one for each core)'),
  text('--eager', 'eager', 'run op by op, very slowly, so that a plug-in can print tensors'),
];

export const trainFlags: Flag[] = [
  file('--source', 'data.train.source', 'source sentences, one on each line; plain or .gz'),
  file('--target', 'data.train.target', 'their translations'),
  file('--dev-source', 'data.dev.source', 'source sentences to validate on (default: hold some out)'),
  file('--dev-target', 'data.dev.target', 'their translations'),
  text('--out <folder>', 'out', 'where the model, its checkpoint and its metrics go'),
  text('--languages <pair>', 'languages', 'such as ja-en'),
  text('--from <model>', 'from', 'fine-tune this model'),
  text('--cache <folder>', 'cache', "for encoded corpora (default: $HONYAKU_CACHE, or the user's cache folder)"),
  text('--preset <name>', 'model.preset', 'tiny, small or base (default: to suit the corpus and the limits)'),
  number('--vocabulary-size', 'vocabulary.size', 'subword pieces (default: to suit the corpus)'),
  number('--max-minutes', 'training.maxMinutes', 'fit the whole run into this time'),
  number('--max-steps', 'training.maxSteps', 'fit the run into this many updates'),
  number('--max-epochs', 'training.maxEpochs', 'fit the run into this many passes over the corpus'),
  number('--batch-tokens', 'training.batchTokens', 'the most tokens on either side of a batch'),
  number('--learning-rate', 'training.learningRate', 'the peak rate'),
  number('--seed', 'training.seed', 'the same seed and --max-steps give the same model (default: 1)'),
  { flag: '--set <key=value>', key: 'set', help: 'any key of the YAML file, as in training.dropout=0.2', type: 'list' },
];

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
