import { HonyakuError } from '@honyaku/common';
import type { Occasion, Sentence, Side } from '@honyaku/core-transformer';
import { firstPassOf } from './first-pass.js';
import type { ContextSettings } from './options.js';
import { referenceChance } from './schedule.js';

/** The latest sentences of a document, oldest first. Only training has the first pass's translations of them. */
export type History = Record<Side | 'firstPass', string[]>;

const NO_HISTORY: History = { source: [], target: [], firstPass: [] };

/** Hardly any token is longer, so this much text fills a context, and an endless line costs no more than a long one. */
const CHARACTERS_IN_TOKEN = 16;

/** Nothing is read across a blank line or an empty translation. */
function latest(texts: string[], count: number, { maxTokens }: ContextSettings): string[] {
  const recent = texts.slice(Math.max(0, texts.length - count)).map((text) => text.trim());
  return recent.slice(recent.lastIndexOf('') + 1).map((text) => text.slice(-CHARACTERS_IN_TOKEN * maxTokens));
}

/** A request's own `context` takes the place of what its document carried. */
export function historyBefore(settings: ContextSettings, { context }: Sentence, carried: unknown): History {
  if (!context) return (carried as History | undefined) ?? NO_HISTORY;
  const given = (side: Side) => {
    const count = settings[`${side}Sentences`];
    if (count === 0) return [];
    const texts = Array.isArray(context) ? context.map((earlier) => earlier?.[side]) : [undefined];
    if (texts.every((text) => typeof text === 'string')) return latest(texts, count, settings);
    throw new HonyakuError(
      'input',
      `This model reads earlier ${side} sentences; give "context" as [{ "${side}": … }].`,
    );
  };
  return { ...NO_HISTORY, source: given('source'), target: given('target') };
}

export function historyAfter(settings: ContextSettings, before: History, sentence: Sentence, translation: string) {
  const { sourceSentences, targetSentences, mode } = settings;
  if (!sentence.source.trim() || !translation.trim()) return NO_HISTORY;
  const firstPasses = mode === 'reference' ? 0 : targetSentences;
  return {
    source: latest([...before.source, sentence.source], sourceSentences, settings),
    target: latest([...before.target, translation], targetSentences, settings),
    firstPass: latest([...before.firstPass, firstPassOf(sentence) ?? ''], firstPasses, settings),
  } satisfies History;
}

/** The sentences that an example reads. In training, one draw chooses all the references or all the first passes. */
export function contextOf(settings: ContextSettings, { sentence, carried, training }: Occasion) {
  const { source, target, firstPass } = historyBefore(settings, sentence, carried);
  const takesFirstPass = training && training.random.uniform() >= referenceChance(settings, training);
  return { source, target: takesFirstPass ? firstPass : target };
}
