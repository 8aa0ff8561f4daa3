import { explainFileError, isHonyakuError } from '@honyaku/common';

/**
 * Runs a command as the whole process. A user's mistake becomes one line on standard error and status 1, and a closed
 * pipe, as after `| head`, is a quiet end. Anything else is a bug, and keeps its stack trace.
 */
export async function runProgram(programName: string, main: () => Promise<unknown>): Promise<void> {
  function fail(error: unknown): void {
    if (!isHonyakuError(error)) throw error;
    process.stderr.write(`${programName}: ${error.message}\n`);
    process.exitCode = 1;
  }
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') fail(explainFileError(error, 'write', 'standard output'));
    process.exit();
  });
  try {
    await main();
  } catch (error) {
    fail(error);
  }
}
