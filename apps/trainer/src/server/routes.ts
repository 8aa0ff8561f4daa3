import type { BatchingTranslator } from '@honyaku/core-transformer';
import type { Scorer } from '@honyaku/corpus';
import type { TagSet } from '@honyaku/tagger';
import { refusal } from './refusal.js';

/** One direction of one model. */
export interface Route {
  model: string;
  source: string;
  target: string;
  /** The model's own name for it. */
  direction: string;
  translator: BatchingTranslator;
  /** It scores in this direction, whichever a request names. */
  scorer: Scorer;
  /** The most that a translation can come with. */
  alternatives: number;
  readsContext: boolean;
  tagSet?: TagSet;
}

const languageNames = new Intl.DisplayNames('en', { type: 'language' });

function nameOf(code: string): string {
  try {
    return languageNames.of(code) ?? code;
  } catch {
    return code; // A model's codes need not be valid language tags.
  }
}

export const codesOf = (routes: Route[]) => [...new Set(routes.flatMap(({ source, target }) => [source, target]))];

export const languagesOf = (routes: Route[]) =>
  codesOf(routes).map((code) => ({
    code,
    name: nameOf(code),
    targets: [...new Set(routes.filter(({ source }) => source === code).map(({ target }) => target))],
  }));

/** The served code that a client means. */
export function servedCode(routes: Route[], code: string): string {
  const served = codesOf(routes).find((own) => own.toLowerCase() === code.toLowerCase());
  if (served) return served;
  throw refusal(`${code} is not supported`);
}

export function routesOf(routes: Route[], model?: string): Route[] {
  const own = routes.filter((route) => route.model === (model ?? route.model));
  if (own.length > 0) return own;
  throw refusal(
    `There is no model "${model}"; use one of: ${[...new Set(routes.map((route) => route.model))].join(', ')}.`,
  );
}

/** The first model that was given wins. */
export function routeBetween(routes: Route[], source: string, target: string): Route {
  const route = routes.find((one) => one.source === source && one.target === target);
  if (route) return route;
  throw refusal(
    `${nameOf(target)} (${target}) is not available as a target language from ${nameOf(source)} (${source})`,
  );
}

/** A model scores its own translations backward if it can. */
export function reverseOf(routes: Route[], { model, source, target }: Route): Route | undefined {
  const reverse = routes.filter((route) => route.source === target && route.target === source);
  return reverse.find((route) => route.model === model) ?? reverse[0];
}

export function describeRoute(routes: Route[], route: Route) {
  const { model, source, target, alternatives, readsContext, tagSet } = route;
  const { facets = [], defaults = {} } = tagSet?.stored ?? {};
  const tags = Object.fromEntries(facets.map(({ name, values }) => [name, { values, default: defaults[name] }]));
  const rerank = ['chrf', 'bleu', ...(reverseOf(routes, route) ? ['mean'] : [])];
  return { model, source, target, tags, context: readsContext, alternatives, rerank };
}
