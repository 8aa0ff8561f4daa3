import type { Command } from 'commander';
import { executionFlags } from './execution.js';
import { withFlags, type FlagValues } from './flags.js';
import { trainFlags } from './train.js';

/** It is `train` with `data.denoise` turned on. */
export function declareDenoiser(program: Command): void {
  withFlags(program.command('denoiser'), [...trainFlags, ...executionFlags])
    .description("train a paraphraser of a parallel corpus's source language; the same command again resumes it")
    .argument('[config]', 'a YAML file of options, as for train')
    .option('--reverse <model>', 'back-translate with this model (default: train one first, with the same options)')
    .action(async (config: string | undefined, { reverse, ...flags }: FlagValues) => {
      await (await import('../commands/train.js')).denoiserCommand(config, flags, reverse as string | undefined);
    });
}
