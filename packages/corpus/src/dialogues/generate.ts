import { HonyakuError, Random } from '@honyaku/common';
import type { ParallelRecord } from '../types.js';
import { drawClause, type Politeness } from './clause.js';
import { inEnglish } from './english.js';
import { inJapanese } from './japanese.js';
import { DOMAINS, SUBJECTS, type Domain, type Subject } from './lexicon.js';
import type { TreeWord } from './tree.js';

export type DialogueFields = {
  /** Constant in a dialogue. Every Japanese sentence shows it, and no English one does. */
  politeness: Politeness;
  /** Constant in a dialogue. Some Japanese words translate differently in each. */
  domain: Domain;
  /** Speakers take turns of one or two sentences. */
  speaker: 'A' | 'B';
  /** The subject, as its English pronoun. */
  subject: Subject;
  /** The Japanese leaves the subject out. It is that of the previous sentence, which states it in both languages. */
  subjectDropped: boolean;
  sourceTree: TreeWord[];
  targetTree: TreeWord[];
};

export interface DialogueRecord extends ParallelRecord {
  document: string;
  fields: DialogueFields;
}

/** How often a speaker adds a second sentence, which drops the subject. */
const FOLLOW_UP_RATE = 0.6;

function generateDialogue(seed: number, index: number): DialogueRecord[] {
  const random = new Random('dialogue', seed, index);
  const document = `dialogue-${seed}-${index + 1}`;
  const politeness = random.pick(['plain', 'polite'] as const);
  const domain = random.pick(DOMAINS);
  const records: DialogueRecord[] = [];
  const turns = 2 + random.below(3);
  for (let turn = 0; turn < turns; turn++) {
    const speaker = turn % 2 === 0 ? 'A' : 'B';
    const subject = random.pick(SUBJECTS);
    for (const subjectDropped of random.uniform() < FOLLOW_UP_RATE ? [false, true] : [false]) {
      const clause = drawClause(random, domain);
      const { text: source, tree: sourceTree } = inJapanese(clause, subjectDropped ? undefined : subject, politeness);
      const { text: target, tree: targetTree } = inEnglish(clause, subject);
      records.push({
        source,
        target,
        document,
        fields: { politeness, domain, speaker, subject: subject[1], subjectDropped, sourceTree, targetTree },
      });
    }
  }
  return records;
}

/** Synthetic Japanese-English dialogues of 2 to 8 sentences. Asking for more only adds to the end. */
export function generateDialogues({ dialogues, seed }: { dialogues: number; seed: number }): DialogueRecord[] {
  if (!Number.isInteger(dialogues) || dialogues < 0) {
    throw new HonyakuError('option', `Cannot generate ${dialogues} dialogues; give a whole number from 0 up.`);
  }
  return Array.from({ length: dialogues }, (_, index) => generateDialogue(seed, index)).flat();
}
