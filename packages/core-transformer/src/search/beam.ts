import { emptyPath, extend, finish, normalisedScore, type FinishedPath, type Path } from './path.js';
import type { Allows, Choices, Strategy } from './search.js';

/** A function of its own, so that the loop that passes over nearly every choice is compiled tight. */
function nextAbove(gains: Float32Array, from: number, base: number, worst: number): number {
  const { length } = gains;
  let choice = from;
  while (choice < length && !(base + gains[choice] > worst)) choice++;
  return choice;
}

/** The `count` best one-token extensions of the paths, best first. Ties go to the earlier row and choice. */
export function bestExtensions(paths: Path[], rows: Choices[], allows: Allows, count: number): Path[] {
  const best: Path[] = [];
  let worst = -Infinity;
  for (let row = 0; row < rows.length; row++) {
    const { tokens, gains } = rows[row];
    const path = paths[row];
    const base = path.logProbability;
    for (let choice = 0; (choice = nextAbove(gains, choice, base, worst)) < gains.length; choice++) {
      if (!allows(path, tokens[choice])) continue;
      const total = base + gains[choice];
      let place = Math.min(best.length, count - 1);
      for (; place > 0 && best[place - 1].logProbability < total; place--) best[place] = best[place - 1];
      best[place] = extend(path, row, tokens[choice], gains[choice]);
      if (best.length === count) worst = best[count - 1].logProbability;
    }
  }
  return best;
}

export class BeamSearch implements Strategy {
  live = [emptyPath()];
  finished: FinishedPath[] = [];

  constructor(
    private readonly width: number,
    private readonly eosId: number,
    private readonly lengthPenalty: number,
  ) {}

  advance(rows: Choices[], allows: Allows): void {
    // Twice the width, so that a full beam is left even if every path ends here.
    const paths = bestExtensions(this.live, rows, allows, 2 * this.width);
    this.collectFinished(paths);
    this.prune(paths);
  }

  /** An ending counts only if it would have made the beam. */
  private collectFinished(paths: Path[]): void {
    const ended = paths.filter(({ token }, rank) => token === this.eosId && rank < this.width);
    if (ended.length === 0) return;
    const all = [...this.finished, ...ended.map((path) => finish(path, this.lengthPenalty))];
    this.finished = all.sort((a, b) => b.score - a.score).slice(0, this.width);
  }

  /** Stops once a beam's worth has finished, and the best open path scores no better than the worst of those. */
  private prune(paths: Path[]): void {
    const open = paths.filter(({ token }) => token !== this.eosId).slice(0, this.width);
    const toBeat = this.finished.length < this.width ? -Infinity : this.finished[this.width - 1].score;
    this.live = open.some((path) => normalisedScore(path, this.lengthPenalty) > toBeat) ? open : [];
  }
}
