import { runScore } from '@honyaku/bleu/cli';
import { Command } from 'commander';
import { declareAlign } from './cli/align.js';
import { declareData } from './cli/data.js';
import { declareDenoiser } from './cli/denoiser.js';
import { declareExchange } from './cli/exchange.js';
import { declareExperiment } from './cli/experiment.js';
import { declareParaphrase } from './cli/paraphrase.js';
import { declareRareWords } from './cli/rare-words.js';
import { declareReport } from './cli/report.js';
import { declareRerank } from './cli/rerank.js';
import { declareServe } from './cli/serve.js';
import { declareTrain } from './cli/train.js';
import { declareTranslate } from './cli/translate.js';
import { declareTrees } from './cli/trees.js';
import { version } from './version.js';

/** Each command's code loads only when it runs, so that help and mistakes in flags cost no tensor library. */
export function createProgram(): Command {
  const program = new Command('honyaku')
    .description('Train a translation model from parallel text, translate with it, and score the result.')
    .version(version)
    .configureOutput({
      outputError: (message, write) => write(`honyaku: ${message.replace('error: ', '').trim().replace('\n', ' ')}\n`),
    });

  for (const declare of [
    declareTrain,
    declareTranslate,
    declareServe,
    declareData,
    declareAlign,
    declareTrees,
    declareExperiment,
    declareReport,
    declareExchange,
    declareParaphrase,
    declareRerank,
    declareDenoiser,
    declareRareWords,
  ])
    declare(program);

  // It is here to be listed, and for `honyaku help score`.
  const score = program.command('score').description("score translations, with sacreBLEU's flags and output");
  Object.assign(score, { help: () => void runScore(['--help'], 'honyaku score') });

  program
    .command('doctor')
    .description('show versions, devices and threads, and check that the engine runs')
    .action(async () => (await import('./commands/doctor.js')).doctorCommand());

  program
    .command('demo')
    .description('train, translate and score on synthetic dialogues, in about a minute')
    .option('--out <folder>', 'keep the model in this folder')
    .action(async ({ out }: { out?: string }) => (await import('./commands/demo.js')).demoCommand(out));

  return program;
}
