import { HonyakuError } from '@honyaku/common';
import type { Hypothesis, Paraphraser, Translator } from '@honyaku/corpus';
import { Protection, type ProtectionOptions } from './protection.js';
import { checkCount, firstDistinct } from './select.js';

type Opened = Translator & { dispose?(): Promise<void> };

/** Paraphrases whole sentences with the best outputs of a system that translates a language into itself. */
export class TranslatorParaphraser implements Paraphraser {
  private readonly protection: Protection;
  private readonly translators = new Map<number, Opened | Promise<Opened>>();

  /** `open` gives a translator that returns `outputs` translations of each sentence, counting its alternatives. */
  constructor(
    private readonly open: (outputs: number) => Opened | Promise<Opened>,
    { protect }: { protect?: ProtectionOptions } = {},
  ) {
    this.protection = new Protection(protect);
  }

  async paraphrase(sentences: readonly string[], count: number): Promise<Hypothesis[][]> {
    checkCount(count);
    const distinct = [...new Set(sentences)].filter((sentence) => sentence.trim() !== '');
    if (distinct.length === 0) return sentences.map(() => []);
    // One of the outputs is usually the sentence itself.
    const translator = this.translators.getOrInsertComputed(count, () => this.open(count + 1));
    const translations = await (await translator).translate(distinct);
    if (translations.length !== distinct.length) {
      const cause = `The paraphrasing translator gave ${translations.length} results for ${distinct.length} sentences`;
      throw new HonyakuError('input', `${cause}; it must give one for each.`);
    }
    const found = new Map(
      distinct.map((sentence, index) => {
        const { text, score, alternatives = [] } = translations[index];
        const outputs = [{ text, score }, ...alternatives];
        return [sentence, firstDistinct(sentence, outputs, count, this.protection.keptBy(sentence))];
      }),
    );
    return sentences.map((sentence) => found.get(sentence) ?? []);
  }

  /** Disposes of the translators that it opened. */
  async dispose(): Promise<void> {
    const opened = await Promise.allSettled([...this.translators.values()].map(async (translator) => translator));
    this.translators.clear();
    for (const translator of opened) if (translator.status === 'fulfilled') await translator.value.dispose?.();
  }
}
