import { HonyakuError } from '@honyaku/common';
import type { Conditions, PairScore, Scorer, ScoringRequest } from '@honyaku/corpus';
import type { Translation, TranslationRequest, Translator } from '@honyaku/corpus';
import type { Framing } from './families/family.js';
import type { Loaded } from './loaded.js';
import { useSettings, type UseOptions } from './options.js';
import { scorePairs } from './score.js';
import { translateLines } from './translate.js';

/** Translates and scores in any direction that the model has. Calls may overlap. */
export class PretrainedModel implements Translator, Scorer {
  private readonly settings: ReturnType<typeof useSettings>;
  private readonly framings = new Map<string | undefined, Framing>();

  constructor(
    private readonly loaded: Loaded,
    private readonly options: UseOptions,
  ) {
    this.settings = useSettings(options);
    // A language that the model lacks is refused now, and not at the first sentence.
    if (options.languages !== undefined) this.framingFor({});
  }

  /** The same weights with other languages or another search. Disposing of either model frees both. */
  with(changes: UseOptions): PretrainedModel {
    return new PretrainedModel(this.loaded, { ...this.options, ...changes });
  }

  async translate(requests: readonly (string | TranslationRequest)[]): Promise<Translation[]> {
    const lines = requests.map((request) => this.framed(typeof request === 'string' ? { source: request } : request));
    return translateLines(this.loaded, lines, this.settings.search);
  }

  async score(requests: readonly ScoringRequest[]): Promise<PairScore[]> {
    return scorePairs(
      this.loaded,
      requests.map((request) => this.framed(request)),
    );
  }

  /** Frees the runtime's memory. */
  dispose(): Promise<void> {
    return this.loaded.graphs.dispose();
  }

  private framed<Request extends Conditions & { source: string }>(request: Request) {
    for (const condition of ['tags', 'context'] as const) {
      if (Object.keys(request[condition] ?? {}).length === 0) continue;
      throw new HonyakuError('input', `${this.loaded.name} takes no ${condition}; leave "${condition}" out.`);
    }
    return { ...request, framing: this.framingFor(request) };
  }

  private framingFor({ direction = this.settings.languages }: Conditions): Framing {
    return this.framings.getOrInsertComputed(direction, () => this.loaded.family.framing(direction));
  }
}
