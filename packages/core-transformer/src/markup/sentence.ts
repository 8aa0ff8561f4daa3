import type { Hypothesis, Translation } from '@honyaku/corpus';
import { allIn, hasWords, isElement, isPiece, textOf, type Element, type Inline } from './inline.js';
import { restore } from './restore.js';
import { disguisesFor, unmask, wordingOf, type Disguise } from './stand-ins.js';

const GUESSED = 'the model lost an address or a placeholder, which was put back by its place in the source';
const REORDERED = 'placeholders with no number were kept in their order, which the translation changes; number them';

/** A sentence with pieces or tags, which is worded for the model in one way after another until its pieces come back. */
export class MarkedSentence {
  /** The translation of each element's own text, which shows where its tags go. */
  readonly glosses = new Map<Element, string>();
  private readonly pieces;
  private readonly disguises: Iterator<Disguise, void>;
  private disguise?: Disguise;
  private best?: { translation: Translation; disguise: Disguise; faults: number };

  constructor(
    private readonly nodes: Inline[],
    private readonly escape: (text: string) => string,
  ) {
    this.pieces = allIn(nodes).filter(isPiece);
    this.disguises = disguisesFor(this.pieces, textOf(nodes));
    this.disguise = this.disguises.next().value!;
  }

  /** What to translate next, if anything. */
  get wording(): string | undefined {
    return this.disguise && wordingOf(this.nodes, this.disguise);
  }

  get phrases(): [Element, string][] {
    return allIn(this.nodes)
      .filter(isElement)
      .map((element): [Element, string] => [element, wordingOf(element.children, new Map())])
      .filter(([, text]) => hasWords(text));
  }

  /** Takes the translation of `wording`. Of equals the last wins, so if no stand-in came back, none leaves a trace. */
  take(translation: Translation): void {
    const disguise = this.disguise!;
    const faults = this.faultsIn(translation, disguise);
    if (faults <= (this.best?.faults ?? Infinity)) this.best = { translation, disguise, faults };
    this.disguise = faults === 0 ? undefined : (this.disguises.next().value ?? undefined);
  }

  /** Best first. */
  results(): (Hypothesis & { warnings: string[] })[] {
    const { translation, disguise, faults } = this.best!;
    const others = translation.alternatives?.filter((other) => this.faultsIn(other, disguise) <= faults) ?? [];
    return [translation, ...others].map(({ text: masked, score }) => {
      const { parts, found } = unmask(masked, disguise);
      const { text, reordered } = restore(parts, this.nodes, { glosses: this.glosses, escape: this.escape });
      const own = found.size < this.pieces.length ? [GUESSED] : reordered ? [REORDERED] : [];
      return { text, score, warnings: [...(translation.warnings ?? []), ...own] };
    });
  }

  /** A repeat is a lesser fault than a loss. */
  private faultsIn({ text }: Hypothesis, disguise: Disguise): number {
    const { found, dropped } = unmask(text, disguise);
    return this.pieces.length - found.size + (dropped > 0 ? 0.5 : 0);
  }
}
