import { HonyakuError } from '@honyaku/common';
import type { Translation, Translator } from '@honyaku/corpus';
import { ManagedTranslator, type CallOptions } from './managed.js';

export interface NamedOptions extends CallOptions {
  /** Tells its translations from others' in the cache. Change it when they would change. */
  name?: string;
}

function identityOf(name: string | undefined, { cache }: CallOptions): unknown {
  if (name || cache === undefined) return ['named', name];
  throw new HonyakuError('option', 'A cache must tell this translator from others; give it a "name".');
}

export type TranslatingFunction = (
  lines: string[],
  signal: AbortSignal,
) => Promise<(string | Translation)[]> | (string | Translation)[];

/** A function from lines to as many translations. It is tried again unless it throws a HonyakuError. */
export function functionTranslator(translate: TranslatingFunction, { name, ...options }: NamedOptions = {}) {
  return new ManagedTranslator(
    {
      label: 'The translating function',
      identity: identityOf(name, options),
      send: async (requests, signal) =>
        translate(
          requests.map(({ source }) => source),
          signal,
        ),
    },
    options,
  );
}

/** Gives a cache and the rest to any `Translator`, such as a Honyaku or Transformers.js model. */
export function manage(translator: Translator, { name, ...options }: NamedOptions = {}) {
  return new ManagedTranslator(
    {
      label: 'The translator',
      identity: identityOf(name, options),
      takesConditions: true,
      // A model that failed would fail again, and one that is slow is still at work.
      defaults: { retries: 0, timeoutSeconds: 86_400, batchLines: 2048 },
      send: (requests) => translator.translate(requests),
    },
    options,
  );
}
