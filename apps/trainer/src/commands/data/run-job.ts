import { HonyakuError, isHonyakuError } from '@honyaku/common';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** An option that a library's cure names, as in `give the "separator"`. */
const OPTION = /(?:the |its |a |another )?"(format|columns|separator|encoding|overwrite|dropShared|mirror)"(?=[^;]*$)/g;

/** Unfinished files are removed on exit. The signal then ends the process, which may still be waiting on a pipe. */
function leave(signal: NodeJS.Signals): void {
  process.once('exit', () => process.kill(process.pid, signal));
  process.exit();
}

/** Waits for a job as a command does: Ctrl-C leaves nothing behind, and a mistake's cure names flags. */
export async function runJob<Result>(job: Promise<Result>): Promise<Result> {
  for (const signal of SIGNALS) process.once(signal, leave);
  try {
    return await job;
  } catch (error) {
    if (!isHonyakuError(error)) throw error;
    const message = error.message.replace(OPTION, (_, name: string) => `--${name.replace('Shared', '-shared')}`);
    throw new HonyakuError(error.code, message, { cause: error });
  } finally {
    for (const signal of SIGNALS) process.off(signal, leave);
  }
}
