import { version } from '../package.json';
import type { Metric } from './metrics/metric.js';

export const VERSION = `honyaku-${version}`;

/** What a signature records besides the metric's own settings. */
export interface SignatureContext {
  references: number | 'var';
  /** Bootstrap resamples. */
  resamples?: number;
  /** Trials of approximate randomisation. */
  trials?: number;
  seed?: number;
}

/** The names and values in a signature, in sacreBLEU's order. */
export function signatureFields(metric: Metric, context: SignatureContext, short = false): [string, string][] {
  const fields = [
    ['nrefs', '#', context.references],
    ['bs', 'bs', context.resamples],
    ['ar', 'ar', context.trials],
    ['seed', 'rs', context.seed],
    ...metric.settings,
    ['version', 'v', VERSION],
  ] as const;
  return fields
    .filter(([, , value]) => value !== undefined)
    .map(([name, shortName, value]) => [
      short ? shortName : name,
      value === true ? 'yes' : value === false ? 'no' : String(value),
    ]);
}

/** Such as `nrefs:1|case:mixed|eff:no|tok:13a|smooth:exp|version:honyaku-0.1.0`. */
export function signature(metric: Metric, context: SignatureContext, short = false): string {
  return signatureFields(metric, context, short)
    .map((field) => field.join(':'))
    .join('|');
}
