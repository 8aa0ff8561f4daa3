import type { Random } from '@honyaku/common';
import { ADJECTIVES, NOUNS, TIMES, VERBS, type Domain, type Term, type Verb } from './lexicon.js';

export type Politeness = 'plain' | 'polite';

/** What one sentence says, apart from its subject, before it is put into either language. */
export interface Clause {
  verb: Verb;
  tense: 'past' | 'future';
  mood: 'statement' | 'denial' | 'question';
  object: Term;
  adjective?: Term;
  person?: Term;
  place?: Term;
  time?: Term;
}

/** Takes no subject, so that nothing in a clause can give away a dropped one. */
export function drawClause(random: Random, domain: Domain): Clause {
  const sometimes = (terms: readonly Term[]) => (random.uniform() < 0.5 ? random.pick(terms) : undefined);
  const nouns = NOUNS[domain];
  const verb = random.pick(VERBS);
  const kind = random.pick(verb.objects);
  const tense = random.pick(['past', 'future'] as const);
  return {
    verb,
    tense,
    mood: random.pick(['statement', 'statement', 'denial', 'question'] as const),
    object: random.pick(nouns[kind]),
    adjective: sometimes(ADJECTIVES[kind]),
    person: sometimes(nouns.person),
    place: sometimes(nouns.place),
    time: sometimes(TIMES[tense]),
  };
}
