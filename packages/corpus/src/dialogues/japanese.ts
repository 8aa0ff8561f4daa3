import type { Clause, Politeness } from './clause.js';
import type { Term, Verb } from './lexicon.js';
import { spellOut, word, type Phrase, type Sentence } from './tree.js';

/** By a godan verb's last kana: what stands there before ない, ます and the past ending, and that ending. */
const GODAN: Record<string, [string, string, string, string]> = {
  る: ['ら', 'り', 'っ', 'た'],
  す: ['さ', 'し', 'し', 'た'],
  む: ['ま', 'み', 'ん', 'だ'],
  ぶ: ['ば', 'び', 'ん', 'だ'],
};

/** Each form is a list of words, the first being the head. */
function stems({ japanese, conjugation }: Verb) {
  if (conjugation === 'suru') {
    const stem = [japanese, 'し'];
    return { plain: [japanese, 'する'], negative: stem, polite: stem, past: [...stem, 'た'] };
  }
  const root = japanese.slice(0, -1);
  const [negative, polite, past, ending] = conjugation === 'godan' ? GODAN[japanese.slice(-1)] : ['', '', '', 'た'];
  return { plain: [japanese], negative: [root + negative], polite: [root + polite], past: [root + past, ending] };
}

function conjugate({ verb, tense, mood }: Clause, politeness: Politeness): string[] {
  const stem = stems(verb);
  const past = tense === 'past';
  if (politeness === 'polite') {
    if (mood === 'denial') return [...stem.polite, 'ませ', 'ん', ...(past ? ['でし', 'た'] : [])];
    return [...stem.polite, ...(past ? ['まし', 'た'] : ['ます'])];
  }
  if (mood === 'denial') return [...stem.negative, ...(past ? ['なかっ', 'た'] : ['ない'])];
  return past ? stem.past : stem.plain;
}

function marked(noun: Term | undefined, particle: string, relation: string): Phrase | undefined {
  return noun && { text: noun[0], relation, after: [word(particle, 'case')] };
}

/** Unspaced. `subject` is left out when it is dropped. */
export function inJapanese(clause: Clause, subject: Term | undefined, politeness: Politeness): Sentence {
  const { verb, mood, object, adjective, person, place, time } = clause;
  const [head, ...auxiliaries] = conjugate(clause, politeness);
  const before = [
    marked(subject, 'は', 'nsubj'),
    time && word(time[0], 'advmod'),
    marked(place, 'で', 'obl'),
    marked(person, verb.hasRecipient ? 'に' : 'と', 'obl'),
    { ...marked(object, 'を', 'obj')!, before: [adjective && word(adjective[0], 'amod')] },
  ];
  const after = [
    ...auxiliaries.map((text) => word(text, 'aux')),
    mood === 'question' && word(politeness === 'polite' ? 'か' : 'の', 'mark'),
    word(mood === 'question' ? '？' : '。', 'punct'),
  ];
  return spellOut({ text: head, relation: 'root', before, after }, '');
}
