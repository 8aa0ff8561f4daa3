import { constants } from 'node:os';
import { train, type TrainingContext, type TrainingData, type TrainingOptions } from '@honyaku/core-transformer';
import { settleExecution, type ExecutionSettings } from './config/execution.js';
import { Progress } from './progress.js';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** npm and npx pass on a Ctrl-C that the terminal has already sent to us, so one press may come twice. */
const ECHO_MS = 1000;

/** Trains as a command does: with progress shown, and saving on Ctrl-C. A second Ctrl-C ends the process at once. */
export async function runTraining(
  data: TrainingData,
  options: TrainingOptions,
  context: Omit<TrainingContext, 'device'> & ExecutionSettings = {},
) {
  const progress = new Progress();
  const interruption = new AbortController();
  const stopListening = () => SIGNALS.forEach((signal) => process.off(signal, interrupt));
  function interrupt(signal: NodeJS.Signals): void {
    if (interruption.signal.aborted) return;
    interruption.abort(signal);
    setTimeout(stopListening, ECHO_MS).unref();
  }
  try {
    const result = await train(data, options, {
      // The time allowed includes starting up and reading the files.
      startedAt: 0,
      ...(await settleExecution(context)),
      signal: interruption.signal,
      onEvent(event) {
        // Before the start there is nothing to save.
        if (event.type === 'start') SIGNALS.forEach((signal) => process.on(signal, interrupt));
        progress.show(event);
      },
    });
    if (result.stopped === 'interrupted') {
      process.exitCode = 128 + constants.signals[interruption.signal.reason as NodeJS.Signals];
    }
    return result;
  } finally {
    progress.close();
    if (!interruption.signal.aborted) stopListening();
  }
}
