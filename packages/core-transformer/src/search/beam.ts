import { emptyPath, extend, finish, normalisedScore, type FinishedPath, type Path, type Strategy } from './search.js';

interface Candidate {
  row: number;
  token: number;
  total: number;
}

/** The `count` best one-token extensions of the paths, best first. Ties go to the earlier row and token. */
export function bestCandidates(paths: Path[], rows: Float32Array[], count: number): Candidate[] {
  const best: Candidate[] = [];
  let worst = -Infinity;
  for (let row = 0; row < rows.length; row++) {
    const gains = rows[row];
    const base = paths[row].logProbability;
    for (let token = 0; token < gains.length; token++) {
      const total = base + gains[token];
      if (!(total > worst)) continue;
      let place = Math.min(best.length, count - 1);
      for (; place > 0 && best[place - 1].total < total; place--) best[place] = best[place - 1];
      best[place] = { row, token, total };
      if (best.length === count) worst = best[count - 1].total;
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

  advance(rows: Float32Array[]): void {
    const paths = this.expand(rows);
    this.collectFinished(paths);
    this.prune(paths);
  }

  /** Twice the width, so that a full beam is left even if every path ends here. */
  private expand(rows: Float32Array[]): Path[] {
    const candidates = bestCandidates(this.live, rows, 2 * this.width);
    return candidates.map(({ row, token }) => extend(this.live[row], row, token, rows[row][token]));
  }

  /** An ending counts only if it would have made the beam. */
  private collectFinished(paths: Path[]): void {
    const ended = paths.slice(0, this.width).filter(({ ids }) => ids.at(-1) === this.eosId);
    const all = [...this.finished, ...ended.map((path) => finish(path, this.lengthPenalty))];
    this.finished = all.sort((a, b) => b.score - a.score).slice(0, this.width);
  }

  /** Stops once a beam's worth has finished, and the best open path scores no better than the worst of those. */
  private prune(paths: Path[]): void {
    const open = paths.filter(({ ids }) => ids.at(-1) !== this.eosId).slice(0, this.width);
    const toBeat = this.finished.length < this.width ? -Infinity : this.finished[this.width - 1].score;
    this.live = open.some((path) => normalisedScore(path, this.lengthPenalty) > toBeat) ? open : [];
  }
}
