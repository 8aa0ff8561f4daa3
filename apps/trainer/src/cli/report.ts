import type { Command } from 'commander';
import { executionFlags } from './execution.js';
import { file, list, text, withFlags, type Flag, type FlagValues } from './flags.js';

export const reportFlags: Flag[] = [
  text('--out <file>', 'out', 'the page to write (default: report.html in the folder)'),
  list('--row <name>', 'experiment.rows', 'of an experiment, a row to show in detail'),
  list('--test <name>', 'experiment.tests', 'of an experiment, a test set to show in detail'),
  file('--source', 'run.source', 'for a run, sentences to translate and look into'),
  file('--target', 'run.target', 'their references'),
  file('--documents', 'run.documents', "each line's document id, for a model with context"),
  { flag: '--tag <facet=value>', key: 'run.tags', help: 'for a model with tags', type: 'list' },
  text('--direction <pair>', 'run.direction', 'for a model that has more than one'),
  ...executionFlags,
];

export function declareReport(program: Command): void {
  withFlags(program.command('report'), reportFlags)
    .description('write one HTML file of curves, scores, sentences and attention')
    .argument('<folder>', 'of a training run or an experiment')
    .action(async (folder: string, flags: FlagValues) => {
      await (await import('../commands/report.js')).reportCommand(folder, flags);
    });
}
