import type { Choices, Decoder, DecoderStep } from '@honyaku/core-transformer';
import type { Graphs, Rows } from './graphs.js';
import { logitsAt, logSumExp } from './logits.js';

const ofStack = (cache: Rows, stack: 'encoder' | 'decoder') =>
  Object.fromEntries(Object.entries(cache).filter(([name]) => name.includes(`.${stack}.`)));

/** Serves core's search for one batch, feeding each step only the newest tokens. */
export class CachedDecoder implements Decoder {
  /** The decoder's own keys and values, and those of the source, which only the first step computes. */
  private cache?: { own: Rows; source: Rows };
  private sentences = 0;
  private rows = 1;
  private everyToken?: Int32Array;

  constructor(
    private readonly graphs: Graphs,
    private memory: Rows,
    /** One for each sentence, and all of one length. */
    private readonly prompts: number[][],
  ) {}

  async step(step: DecoderStep): Promise<Choices[]> {
    this.follow(step);
    const { cache } = this;
    const tokens = Array.from(step.tokens, (token, row) =>
      cache ? [token] : this.prompts[step.kept[Math.floor(row / step.rows)]],
    );
    const { logits, present } = await this.graphs.decode(
      this.memory,
      tokens,
      cache && { ...cache.own, ...cache.source },
    );
    this.cache = { own: ofStack(present, 'decoder'), source: cache?.source ?? ofStack(present, 'encoder') };

    return tokens.map(({ length }, row) => {
      const gains = logitsAt(logits, row, length - 1);
      const total = logSumExp(gains);
      for (let token = 0; token < gains.length; token++) gains[token] -= total;
      return { tokens: (this.everyToken ??= Int32Array.from(gains.keys())), gains };
    });
  }

  /** Gives each row the caches of the row that it continues. A sentence's rows all have the same source. */
  private follow({ kept, rows, parents }: DecoderStep): void {
    const { graphs, cache } = this;
    const origins = Array.from(parents, (parent, row) => kept[Math.floor(row / rows)] * this.rows + parent);
    if (cache) cache.own = graphs.gather(cache.own, origins);
    if (rows !== this.rows || kept.length !== this.sentences) {
      this.memory = graphs.gather(this.memory, origins);
      if (cache) cache.source = graphs.gather(cache.source, origins);
    }
    [this.sentences, this.rows] = [kept.length, rows];
  }
}
