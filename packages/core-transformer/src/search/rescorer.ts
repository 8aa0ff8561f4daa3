import { HonyakuError } from '@honyaku/common';
import type { Execution } from '@honyaku/engine';
import { otherSide, type Direction } from '../model/architecture.js';
import type { Model } from '../model/network.js';
import { total } from '../total.js';
import type { Part } from './batch-searcher.js';
import { ForcedPass } from './forced-pass.js';
import type { SearchSettings } from './options.js';
import { normalisedScore, type FinishedPath } from './path.js';

export function checkRescoring({ network }: Model, { rescoring }: SearchSettings): void {
  if (!rescoring || network.directions.every((direction) => direction.rescoring)) return;
  const cure = 'leave rescoring out, or train one that reconstructs its input';
  throw new HonyakuError('option', `This model has learned nothing to rescore its translations by; ${cure}.`);
}

/** Ranks finished translations again, with the help of a further pass that runs on each. */
export class Rescorer {
  private readonly members: ForcedPass[];
  private readonly weight: number;

  constructor(
    models: readonly Model[],
    private readonly direction: Direction,
    private readonly settings: SearchSettings,
    execution: Execution,
  ) {
    const { pass, weight } = direction.rescoring!;
    this.members = models.map((model) => new ForcedPass(model, pass, execution));
    this.weight = settings.rescoring?.weight ?? weight;
  }

  /** Changes each part's translations in place, and leaves them best first. */
  async rescore(found: Map<Part, FinishedPath[]>): Promise<void> {
    const output = otherSide(this.direction.input);
    const examples = [...found].flatMap(([{ example }, paths]) =>
      paths.map(({ ids }) => ({ ...example, sequences: { ...example.sequences, [output]: ids } })),
    );
    const byMember: number[][] = [];
    for (const member of this.members) {
      // Under the search's own penalty, so that the weight means the same for a sentence of any length.
      const normalised = (await member.score(examples)).map(({ logProbability, tokens }) =>
        normalisedScore({ logProbability, length: tokens }, this.settings.lengthPenalty),
      );
      byMember.push(normalised);
    }
    [...found.values()].flat().forEach((path, index) => {
      path.score += (this.weight * total(byMember.map((scores) => scores[index]))) / byMember.length;
    });
    for (const paths of found.values()) paths.sort((a, b) => b.score - a.score);
  }

  async dispose(): Promise<void> {
    await Promise.all(this.members.map((member) => member.dispose()));
  }
}
