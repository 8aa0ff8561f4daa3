import { Option, type Command } from 'commander';

export const FORMATS = ['text', 'markdown', 'latex', 'csv', 'json'] as const;

export interface ExperimentFlags {
  out?: string;
  dryRun?: boolean;
  format: (typeof FORMATS)[number];
}

export function declareExperiment(program: Command): void {
  const format = new Option('--format <format>', 'of the table on standard output').choices(FORMATS).default('text');
  program
    .command('experiment')
    .description('train, translate and score every variant in a file, and compare them; run again, it resumes')
    .argument('<file>', 'a YAML file of data, variants, seeds and test sets')
    .option('--out <folder>', "where the models, translations and tables go (default: runs/ and the file's name)")
    .option('--dry-run', 'check the file and its data, and list the work that is left')
    .addOption(format.conflicts('dryRun'))
    .action(async (file: string, flags: ExperimentFlags) => {
      await (await import('../commands/experiment.js')).experimentCommand(file, flags);
    });
}
