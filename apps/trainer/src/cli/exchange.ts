import type { Command } from 'commander';
import { executionFlags } from './execution.js';
import { withFlags } from './flags.js';

export interface ImportFlags {
  out: string;
  languages?: string;
  languageToken?: string;
  revision?: string;
}

export interface ExportFlags {
  out: string;
  direction?: string;
  plugin?: string[];
}

export function declareExchange(program: Command): void {
  program
    .command('import')
    .description('turn a Hugging Face Marian (OPUS-MT) model into a Honyaku model')
    .argument('<model>', 'a folder, or a name on the hub such as Helsinki-NLP/opus-mt-ja-en')
    .requiredOption('--out <folder>', 'a new or empty folder')
    .option('--languages <pair>', 'such as ja-en (default: what the model says)')
    .option('--language-token <code>', 'fix the target language of a multilingual model, such as fra for >>fra<<')
    .option('--revision <name>', "the hub's branch, tag or commit (default: main)")
    .action(async (model: string, flags: ImportFlags) => {
      await (await import('../commands/import.js')).importCommand(model, flags);
    });

  withFlags(
    program.command('export'),
    executionFlags.filter(({ key }) => key === 'plugins'),
  )
    .description('write a model as ONNX files that ONNX Runtime runs alone')
    .argument('<model>', 'a model folder')
    .requiredOption('--out <folder>', 'a new or empty folder')
    .option('--direction <pair>', 'for a model that has more than one')
    .action(async (model: string, flags: ExportFlags) => {
      await (await import('../commands/export.js')).exportCommand(model, flags);
    });
}
