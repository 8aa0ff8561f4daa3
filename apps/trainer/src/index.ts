import { runProgram, runScore } from '@honyaku/bleu/cli';

/** Runs the `honyaku` command as the whole process. */
export function runHonyaku(args: string[]): Promise<void> {
  return runProgram('honyaku', async () => {
    // `score` has sacreBLEU's flags and a parser of its own, and starts sooner without the other.
    if (args[0] === 'score') return runScore(args.slice(1), 'honyaku score');
    const { createProgram } = await import('./program.js');
    await createProgram().parseAsync(args, { from: 'user' });
  });
}
