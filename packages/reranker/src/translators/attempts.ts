import { setTimeout } from 'node:timers/promises';
import { HonyakuError, isHonyakuError } from '@honyaku/common';
import pRetry from 'p-retry';

/** A failure that may pass. Any other HonyakuError is final. */
export class PassingFailure extends HonyakuError {
  constructor(
    message: string,
    /** How long the service asked to be left alone. */
    readonly waitSeconds = 0,
  ) {
    super('translator', message);
  }
}

export interface Patience {
  retries: number;
  backoffSeconds: number;
  timeoutSeconds: number;
}

const MAX_WAIT_SECONDS = 120;

/** Rejects as soon as the signal does, whether or not the work heeds it. */
export function until<Result>(signal: AbortSignal | undefined, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const stop = () => reject(signal!.reason as Error);
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', stop));
  });
}

type Work<Result> = (signal: AbortSignal) => Promise<Result>;

async function attempt<Result>(work: Work<Result>, label: string, seconds: number, cancel?: AbortSignal) {
  const limit = new AbortController();
  const late = new PassingFailure(`${label} took over ${seconds} s; check it, or raise the time-out.`);
  const timer = globalThis.setTimeout(() => limit.abort(late), 1000 * seconds);
  const signal = cancel ? AbortSignal.any([cancel, limit.signal]) : limit.signal;
  try {
    return await until(signal, work(signal));
  } catch (error) {
    signal.throwIfAborted();
    if (isHonyakuError(error)) throw error;
    const problem = String((error as Error)?.message ?? error).split('\n')[0];
    throw Object.assign(new PassingFailure(`${label} failed (${problem}); check it, and try again.`), { cause: error });
  } finally {
    clearTimeout(timer);
  }
}

/** Tries the work again after a failure that may pass, waiting about twice as long each time. */
export function withRetries<Result>(work: Work<Result>, label: string, patience: Patience, signal?: AbortSignal) {
  return pRetry(() => attempt(work, label, patience.timeoutSeconds, signal), {
    retries: patience.retries,
    minTimeout: 1000 * patience.backoffSeconds,
    maxTimeout: 1000 * MAX_WAIT_SECONDS,
    randomize: true,
    signal,
    async shouldRetry({ error }) {
      if (!(error instanceof PassingFailure) || error.waitSeconds > MAX_WAIT_SECONDS) return false;
      return setTimeout(1000 * error.waitSeconds, true, { signal });
    },
  });
}
