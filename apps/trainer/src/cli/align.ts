import { Option, type Command } from 'commander';

export type Splitting = 'auto' | 'spaces' | 'japanese';

export interface AlignFlags {
  method?: string;
  iterations?: string;
  format: 'pharaoh' | 'tsv' | 'jsonl';
  splitSource: Splitting;
  splitTarget: Splitting;
  exact?: boolean;
  symmetrize?: boolean;
  swap?: boolean;
}

const choice = (flag: string, help: string, values: string[]) =>
  new Option(flag, help).choices(values).default(values[0]);

export function declareAlign(program: Command): void {
  const splittings = ['auto', 'spaces', 'japanese'];
  const textOnly = ['iterations', 'format', 'splitSource', 'splitTarget', 'exact'];
  program
    .command('align')
    .description('link the words of parallel text, or join two files of links')
    .argument('<source>', 'one sentence a line, plain or .gz')
    .argument('<target>', 'their translations')
    .option(
      '--method <name>',
      'how to join the directions: grow-diag-final-and (default), grow-diag-final, grow-diag, intersection, union, forward or reverse',
    )
    .addOption(choice('--format <format>', 'tsv and jsonl add the words and a score', ['pharaoh', 'tsv', 'jsonl']))
    .addOption(choice('--split-source <how>', 'auto splits at spaces, unless it is unspaced Japanese', splittings))
    .addOption(choice('--split-target <how>', 'the same for the target', splittings))
    .option('--exact', 'tell words apart by letter case and attached punctuation')
    .option('--iterations <n>', 'passes over the text (default: 3)')
    .addOption(new Option('--symmetrize', 'the files hold forward and reverse links: join them').conflicts(textOnly))
    .option('--swap', 'with --symmetrize: the second file gives the target position first')
    .action(async (source: string, target: string, flags: AlignFlags) => {
      await (await import('../commands/align.js')).alignCommand({ source, target }, flags);
    });
}
