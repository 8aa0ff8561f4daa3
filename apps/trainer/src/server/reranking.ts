import type { Requests } from '@honyaku/core-transformer';
import type { Paraphraser, Translation } from '@honyaku/corpus';
import { translateAndRerank } from '@honyaku/reranker';
import { refusal } from './refusal.js';
import type { TranslateRequest } from './request.js';
import { reverseOf, type Route } from './routes.js';

export interface Reranking {
  routes: Route[];
  paraphraser?: Paraphraser;
  /** The most that a request may ask for. */
  paraphrases: number;
}

/** A paraphraser's memory grows with the calls that it has under way. */
export function oneAtATime(paraphraser: Paraphraser): Paraphraser {
  let last: Promise<unknown> = Promise.resolve();
  return {
    paraphrase(sentences, count) {
      const result = last.then(() => paraphraser.paraphrase(sentences, count));
      last = result.catch(() => {});
      return result;
    },
  };
}

/** The route's translator, or if the request says so, one that picks among its beam and its paraphrases' translations. */
export function translatorFor(
  route: Route,
  { rerank: by, paraphrases, document }: TranslateRequest,
  server: Reranking,
) {
  if (paraphrases && !by) throw refusal('Invalid request: paraphrases needs rerank');
  if (!by) return route.translator;
  if (document) throw refusal('Reranking takes each line on its own; leave "document" out.');
  if (paraphrases && paraphrases > server.paraphrases)
    throw refusal(`Invalid request: paraphrases parameter must be <= ${server.paraphrases}, the server's --paraphrase`);
  if (!paraphrases && route.alternatives === 0)
    throw refusal('There is nothing to rerank, as the beam is 1; leave "rerank" out.');
  const backward = reverseOf(server.routes, route)?.scorer;
  if (!backward && (by === 'mean' || (typeof by === 'object' && by.weights.backward)))
    throw refusal(`No served model scores from ${route.target} back to ${route.source}; rerank by chrf.`);

  const paraphrasing = paraphrases ? { paraphraser: server.paraphraser, paraphrases } : {};
  const options = { translator: route.translator, scorer: { forward: route.scorer, backward }, by, ...paraphrasing };
  return {
    async translate(requests: Requests, call?: { signal?: AbortSignal }): Promise<Translation[]> {
      const choices = await translateAndRerank(requests, { ...options, ...call });
      return choices.map(({ text, chosen, candidates, warnings }) => ({
        text,
        warnings,
        alternatives: candidates
          .toSpliced(chosen, 1)
          .sort((a, b) => (b.total ?? 0) - (a.total ?? 0))
          .map((other) => ({ text: other.text })),
      }));
    },
  };
}
