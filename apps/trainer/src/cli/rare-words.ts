import type { Command } from 'commander';
import { file, number, text, withFlags, type Flag, type FlagValues } from './flags.js';
import { protectionFlags } from './paraphrase.js';

export const rareWordsFlags: Flag[] = [
  file('--table', 'table', 'paraphrases: PPDB 1.0 or 2.0, or pairs with perhaps a probability; plain or .gz'),
  file('--source', 'source', 'or the source sentences, through which to find paraphrases'),
  number('--keep', 'keep', 'how many of the commonest words are not rare (default: those seen twice, up to 30,000)'),
  text('--phrases', 'phrases', 'replace phrases too'),
  number('--passes', 'passes', 'how often a word may be replaced, or "unlimited" (default: 2)'),
  number(
    '--paraphrase-weight',
    'paraphraseWeight',
    "0 chooses by the bigram model, 1 by the table's probability (default: 0)",
  ),
  ...protectionFlags,
  file('--write-table', 'writeTable', 'save the paraphrases found through --source, to read or edit'),
  file('--report', 'report', 'save the counts before and after as JSON'),
  text('--overwrite', 'overwrite', 'replace those files if they exist'),
];

export function declareRareWords(program: Command): void {
  withFlags(program.command('rare-words'), rareWordsFlags)
    .description('replace the rare words of training targets with commoner paraphrases')
    .argument('<target>', 'one sentence a line, plain or .gz')
    .action(async (target: string, flags: FlagValues) => {
      await (await import('../commands/rare-words.js')).rareWordsCommand(target, flags);
    });
}
