import type { Command } from 'commander';
import { executionFlags } from './execution.js';
import { list, number, text, withFlags, type Flag, type FlagValues } from './flags.js';
import { paraphraserFlags } from './paraphrase.js';
import { translateFlags } from './translate.js';

export const serveFlags: Flag[] = [
  text('--host <address>', 'host', 'listen here (default: 127.0.0.1, which only this machine reaches)'),
  number('--port', 'port', 'listen on this port, or 0 for any free one (default: 5000)'),
  list('--allow-host <name>', 'allowedHosts', 'answer to this domain name too'),
  list('--allow-origin <origin>', 'allowedOrigins', 'let pages from here call the server, as in https://example.org'),
  number('--max-characters', 'maxCharacters', 'the most in one request (default: 100000)'),
  number('--max-queue', 'maxQueue', 'the most characters in all unanswered requests (default: 1000000)'),
  text('--languages <pair>', 'languages', 'such as ja-en, for a model that was trained with none'),
  number('--paraphrase', 'paraphrases', 'let a request rerank with up to this many paraphrases of each line'),
  ...paraphraserFlags,
];

const SEARCH_KEYS = ['beam', 'lengthPenalty', 'maxLength', 'rescore', 'int8', 'shortlist'];
const searchFlags = [
  ...translateFlags.filter(({ key }) => SEARCH_KEYS.includes(key)),
  number('--workers', 'workers', 'threads that search, for each direction of each model (default: one for each core)'),
];

export function declareServe(program: Command): void {
  withFlags(program.command('serve'), [...serveFlags, ...searchFlags, ...executionFlags])
    .description("serve models over LibreTranslate's API, with a page to try them")
    .argument('<models...>', 'model folders; write name=folder to choose the name')
    .addHelpText(
      'after',
      '\nSet HONYAKU_SERVER_KEYS to keys parted by commas, and each translation needs one as its api_key.',
    )
    .action(async (models: string[], flags: FlagValues) => {
      await (await import('../commands/serve.js')).serveCommand(models, flags);
    });
}
