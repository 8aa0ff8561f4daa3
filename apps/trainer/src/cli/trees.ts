import type { Command } from 'commander';
import { executionFlags } from './execution.js';
import { text, withFlags, type Flag, type FlagValues } from './flags.js';
import { translateFlags } from './translate.js';

export const treesFlags: Flag[] = [
  ...translateFlags.filter(({ key }) => ['input.path', 'input.tags', 'input.direction'].includes(key)),
  text('--split <how>', 'split', 'spaces, japanese, or auto, which also parts punctuation from words (default: auto)'),
  ...executionFlags,
];

export function declareTrees(program: Command): void {
  withFlags(program.command('trees'), treesFlags)
    .description("write the dependency trees that a model's encoder finds, as CoNLL-U")
    .argument('<model>', 'a model folder, trained with syncsyntax on parses')
    .action(async (model: string, flags: FlagValues) => {
      await (await import('../commands/trees.js')).treesCommand(model, flags);
    });
}
