import { runScore } from '@honyaku/bleu/cli';
import { Command, InvalidArgumentError } from 'commander';
import { executionFlags, trainFlags, translateFlags, type Flag, type FlagValues } from './flags.js';
import { version } from './version.js';

/** A second file would otherwise replace the first, unread. */
function onlyOnce(value: string, earlier?: string): string {
  if (earlier === undefined) return value;
  throw new InvalidArgumentError('It takes one file; join them, or list corpora under data.train in a YAML file.');
}

function withFlags(command: Command, flags: Flag[]): Command {
  const collect = (value: string, earlier: string[] = []) => [...earlier, value];
  for (const { flag, help, type } of flags) {
    if (type === 'list') command.option(flag, help, collect);
    else if (type === 'file') command.option(flag, help, onlyOnce);
    else command.option(flag, help);
  }
  return command;
}

/** Each command's code loads only when it runs, so that help and mistakes in flags cost no tensor library. */
export function createProgram(): Command {
  const program = new Command('honyaku')
    .description('Train a translation model from parallel text, translate with it, and score the result.')
    .version(version)
    .configureOutput({
      outputError: (message, write) => write(`honyaku: ${message.replace('error: ', '').trim().replace('\n', ' ')}\n`),
    });

  withFlags(program.command('train'), [...trainFlags, ...executionFlags])
    .description('train a model; the same command again resumes it')
    .argument('[config]', 'a YAML file of options, which flags override')
    .action(async (config: string | undefined, flags: FlagValues) => {
      await (await import('./commands/train.js')).trainCommand(config, flags);
    });

  withFlags(program.command('translate'), [...translateFlags, ...executionFlags])
    .description('translate a file or a pipe, line by line')
    .argument('<model>', 'a model folder')
    .action(async (model: string, flags: FlagValues) => {
      await (await import('./commands/translate.js')).translateCommand(model, flags);
    });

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
