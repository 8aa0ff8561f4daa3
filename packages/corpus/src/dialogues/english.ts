import type { Clause } from './clause.js';
import type { Term } from './lexicon.js';
import { spellOut, word, type Phrase, type Sentence } from './tree.js';

const capitalised = (text: string) => text[0].toUpperCase() + text.slice(1);

function prepositional(preposition: string, noun: Term | undefined): Phrase | undefined {
  return noun && { text: noun[1], relation: 'obl', before: [word(preposition, 'case'), word('the', 'det')] };
}

export function inEnglish(clause: Clause, subject: Term): Sentence {
  const { verb, tense, mood, object, adjective, person, place, time } = clause;
  const simplePast = tense === 'past' && mood === 'statement';
  const auxiliary = tense === 'past' ? 'did' : 'will';
  const before =
    mood === 'question'
      ? [word(capitalised(auxiliary), 'aux'), word(subject[1], 'nsubj')]
      : [
          word(capitalised(subject[1]), 'nsubj'),
          !simplePast && word(auxiliary, 'aux'),
          mood === 'denial' && word('not', 'advmod'),
        ];
  const after = [
    { text: object[1], relation: 'obj', before: [word('the', 'det'), adjective && word(adjective[1], 'amod')] },
    prepositional(verb.hasRecipient ? 'to' : 'with', person),
    prepositional('at', place),
    time && word(time[1], 'advmod'),
    word(mood === 'question' ? '?' : '.', 'punct'),
  ];
  return spellOut({ text: simplePast ? verb.englishPast : verb.english, relation: 'root', before, after }, ' ');
}
