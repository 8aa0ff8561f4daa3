import { resolve } from 'node:path';
import { HonyakuError, isHonyakuError } from '@honyaku/common';
import type { Scorer } from '@honyaku/corpus';
import { reversed, WAYS, type Way, type Weighting } from '@honyaku/reranker';
import type { ScorerNames } from './settings.js';
import type { Shelf } from './shelf.js';

/** The direction of a model that was trained with no languages. */
const UNNAMED = 'source-target';

const mistake = (message: string) => new HonyakuError('option', message);
const isSame = (a?: string, b?: string) => a !== undefined && b !== undefined && resolve(a) === resolve(b);
export const waysIn = ({ weights }: Weighting) => WAYS.filter((way) => weights[way]);

async function directionsOf(shelf: Shelf, name?: string): Promise<string[] | undefined> {
  return name === undefined ? undefined : (await shelf.networkOf(name))?.directions.map((direction) => direction.name);
}

/** The languages, as far as the models tell them. A scorer that knows several directions does not. */
export async function languagesOf(shelf: Shelf, { forward, backward }: ScorerNames, translating?: string) {
  const [own, ahead, behind] = await Promise.all(
    [translating, forward, backward].map((name) => directionsOf(shelf, name)),
  );
  const named = (directions?: string[], most = 1) =>
    directions && directions.length <= most && directions[0] !== UNNAMED ? directions[0] : undefined;
  return named(own, Infinity) ?? named(ahead) ?? reversed(named(behind));
}

/** The model for each way that has one. The translating model scores forward, and backward too if it is dual. */
export async function scorerNames(shelf: Shelf, { scorer, forward, backward }: ScorerNames, translating?: string) {
  if (scorer && (forward ?? backward))
    throw mistake('"scorer" serves both ways; leave it out, or "forward" and "backward".');
  const isOneWay = (await directionsOf(shelf, translating))?.length === 1;
  return {
    forward: scorer ?? forward ?? translating,
    backward: scorer ?? backward ?? (isOneWay ? undefined : translating),
  };
}

interface Use {
  ways: readonly Way[];
  /** The model that made the candidates. It alone is given their tags and context. */
  translating?: string;
  languages?: string;
}

export async function openScorers(shelf: Shelf, given: ScorerNames, { ways, translating, languages }: Use) {
  const names = await scorerNames(shelf, given, translating);
  const scorers: Partial<Record<Way, Scorer>> = {};
  for (const way of ways) {
    const name = names[way];
    if (name === undefined) continue;
    const directions = await directionsOf(shelf, name);
    if (
      way === 'backward' &&
      directions?.length === 1 &&
      [names.forward, translating].some((other) => isSame(name, other))
    ) {
      throw mistake(`${name} translates one way only; give a reverse model as "backward".`);
    }
    const isUnnamed = directions?.[0] === UNNAMED;
    if (!languages && !isUnnamed && directions?.length !== 1)
      throw mistake(`${name} must be told the direction, such as ja-en.`);
    const scorer = await shelf.scorer(name);
    scorers[way] = {
      score: (requests) =>
        scorer.score(
          requests.map(({ source, target, direction, ...conditions }) => ({
            ...{ source, target, ...(isSame(name, translating) && conditions) },
            direction:
              isUnnamed && !directions.includes(direction!) ? directions.at(way === 'forward' ? 0 : -1) : direction,
          })),
        ),
    };
    // A model of the wrong languages should not wait for the candidates to be made.
    const direction = way === 'forward' ? languages : reversed(languages);
    await scorers[way].score([{ source: '.', target: '.', direction }]).catch((cause: Error) => {
      throw isHonyakuError(cause) ? mistake(`${name}, as the ${way} scorer: ${cause.message}`) : cause;
    });
  }
  return scorers;
}
