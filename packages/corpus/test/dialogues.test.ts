import { describe, expect, it } from 'vitest';
import { generateDialogues, type DialogueRecord, type TreeWord } from '@honyaku/corpus';
import { askOracle, hasPython } from '../../../tools/test-support.js';
import { failure } from '../../common/test/support.js';

const records = generateDialogues({ dialogues: 2000, seed: 1 });
const heldOut = generateDialogues({ dialogues: 300, seed: 2 });
const dropped = (record: DialogueRecord) => record.fields.subjectDropped;

const PRONOUNS = { I: '私', you: 'あなた', he: '彼', she: '彼女', we: '私たち', they: '彼ら' };

const withRelation = (tree: TreeWord[], relation: string) => tree.find((word) => word.relation === relation)?.text;
const wordsOf = (tree: TreeWord[]) => tree.map(({ text }) => text);
const share = <T>(items: T[], test: (item: T) => boolean) => items.filter(test).length / items.length;

/** How many different values go with each key, at most. */
function mostValues(key: (record: DialogueRecord) => string, value: (record: DialogueRecord) => string) {
  const values = new Map<string, Set<string>>();
  for (const record of records) values.set(key(record), (values.get(key(record)) ?? new Set()).add(value(record)));
  return Math.max(...[...values.values()].map(({ size }) => size));
}

/** The held-out accuracy of naive Bayes, trained on the records that pass `filter`. */
function guessRate(
  features: (record: DialogueRecord) => string[],
  label: 'subject' | 'politeness' | 'domain',
  filter = (record: DialogueRecord) => Boolean(record),
) {
  const counts = new Map<string, number>();
  const count = (...key: string[]) => counts.get(key.join()) ?? 1;
  for (const record of records.filter(filter)) {
    const value = record.fields[label];
    for (const feature of ['', ...features(record)]) counts.set(`${value},${feature}`, count(value, feature) + 1);
  }
  const values = [...new Set(records.map(({ fields }) => fields[label]))];
  return share(heldOut.filter(filter), (record) => {
    const scores = values.map((value) =>
      features(record).reduce((sum, feature) => sum + Math.log(count(value, feature) / count(value, '')), 0),
    );
    return values[scores.indexOf(Math.max(...scores))] === record.fields[label];
  });
}

const japaneseWords = ({ fields }: DialogueRecord) => wordsOf(fields.sourceTree);
const englishWords = ({ fields }: DialogueRecord) => wordsOf(fields.targetTree);

describe('generateDialogues', () => {
  it('is seeded, and more dialogues only add to the end', () => {
    const few = generateDialogues({ dialogues: 5, seed: 1 });
    expect(few).toEqual(records.slice(0, few.length));
    expect(new Set(few.map(({ document }) => document)).size).toBe(5);
    expect(heldOut.map(({ document }) => document)).not.toContain(few[0].document);
  });

  it('gives unspaced Japanese, and held-out sentences that are new but made of known words', () => {
    expect(records.filter(({ source }) => /[\x20-\x7e]/.test(source))).toEqual([]);
    const seen = new Set(records.map(({ source }) => source));
    expect(share(heldOut, ({ source }) => seen.has(source))).toBeLessThan(0.1);
    const known = new Set(records.flatMap(japaneseWords));
    expect(heldOut.flatMap(japaneseWords).filter((word) => !known.has(word))).toEqual([]);
  });

  it('has one right translation either way, given the fields', () => {
    const toEnglish = ({ source, fields }: DialogueRecord) => [source, fields.domain, fields.subject].join();
    const toJapanese = ({ target, fields }: DialogueRecord) =>
      [target, fields.politeness, fields.subjectDropped].join();
    expect(mostValues(toEnglish, ({ target }) => target)).toBe(1);
    expect(mostValues(toJapanese, ({ source }) => source)).toBe(1);
  });

  it('keeps politeness and domain constant in a dialogue', () => {
    expect(
      mostValues(
        ({ document }) => document,
        ({ fields }) => fields.politeness + fields.domain,
      ),
    ).toBe(1);
  });

  it('shows politeness in every Japanese sentence, and not in the English', () => {
    const isPolite = (source: string) => /(ます|ました|ません|ませんでした)(。|か？)$/.test(source);
    expect(share(records, ({ source, fields }) => isPolite(source) === (fields.politeness === 'polite'))).toBe(1);
    expect(share(records, ({ source }) => isPolite(source))).toBeCloseTo(0.5, 1);
    expect(guessRate(englishWords, 'politeness')).toBeLessThan(0.55);
  });

  it('gives each domain its own words, and its own translation of shared ones', () => {
    expect(guessRate(japaneseWords, 'domain')).toBeGreaterThan(0.85);
    const translations = records
      .filter(({ fields }) => withRelation(fields.sourceTree, 'obj') === '予約')
      .map(({ fields }) => `${fields.domain} ${withRelation(fields.targetTree, 'obj')}`);
    expect(new Set(translations)).toEqual(new Set(['office appointment', 'travel reservation']));
  });

  it('states the subject in English always, and in Japanese unless it is dropped', () => {
    for (const { fields } of heldOut) {
      expect(withRelation(fields.targetTree, 'nsubj')!.toLowerCase()).toBe(fields.subject.toLowerCase());
      expect(withRelation(fields.sourceTree, 'nsubj')).toBe(
        fields.subjectDropped ? undefined : PRONOUNS[fields.subject],
      );
    }
  });

  it('reveals a dropped subject in the previous sentence, and not in its own', () => {
    expect(share(records, dropped)).toBeGreaterThan(0.3);
    heldOut.forEach(({ document, fields: { subject, speaker, subjectDropped } }, i) => {
      if (!subjectDropped) return;
      expect(heldOut[i - 1]).toMatchObject({ document, fields: { subject, speaker, subjectDropped: false } });
    });
    for (const subject of Object.keys(PRONOUNS)) {
      expect(Math.abs(share(records.filter(dropped), ({ fields }) => fields.subject === subject) - 1 / 6)).toBeLessThan(
        0.02,
      );
    }
    expect(guessRate(japaneseWords, 'subject', dropped)).toBeLessThan(0.22);
  });

  it.each(['source', 'target'] as const)('gives a projective tree that spans each %s sentence', (side) => {
    for (const record of heldOut) {
      const tree = record.fields[`${side}Tree`];
      expect(tree.map(({ start, end }) => record[side].slice(start, end))).toEqual(wordsOf(tree));
      expect(wordsOf(tree).join('')).toBe(record[side].replaceAll(' ', ''));
      expect(tree.filter(({ head }) => head === -1).map(({ relation }) => relation)).toEqual(['root']);
      const governs = (head: number, word: number): boolean =>
        word === head || (word !== -1 && governs(head, tree[word].head));
      const between = (a: number, b: number) => [...tree.keys()].filter((i) => (i - a) * (i - b) <= 0);
      expect(tree.every(({ head }, word) => between(head, word).every((i) => governs(head, i)))).toBe(true);
    }
  });

  it('attaches words as Universal Dependencies does', () => {
    const arcs = (tree: TreeWord[]) =>
      tree.map((word) => `${word.text}:${word.relation}:${tree[word.head]?.text ?? ''}`);
    const { fields } = records.find(({ source }) => source === '私は客に古い傘を送るの？')!;
    expect(arcs(fields.sourceTree).join(' ')).toBe(
      '私:nsubj:送る は:case:私 客:obl:送る に:case:客 古い:amod:傘 傘:obj:送る を:case:傘 送る:root: の:mark:送る ？:punct:送る',
    );
    expect(arcs(fields.targetTree).join(' ')).toBe(
      'Will:aux:send I:nsubj:send send:root: the:det:umbrella old:amod:umbrella umbrella:obj:send ' +
        'to:case:guest the:det:guest guest:obl:send ?:punct:send',
    );
  });

  it.runIf(hasPython())("conjugates its verbs as MeCab's dictionary does", () => {
    const predicates = records.map(({ fields: { sourceTree } }) =>
      wordsOf(sourceTree.slice(sourceTree.findIndex(({ head }) => head === -1) - 1)),
    );
    const distinct = [...new Map(predicates.map((words) => [words.join(''), words]))];
    expect(distinct).toHaveLength(13 * 12);
    const texts = distinct.map(([text]) => text);
    expect(askOracle('mecab_known_words.py', texts)).toEqual(distinct.map(([, words]) => words));
  });

  it.each([-1, 1.5, NaN])('refuses %d dialogues', (dialogues) => {
    expect(() => generateDialogues({ dialogues, seed: 1 })).toThrow(failure('option', /give a whole number/));
  });
});
