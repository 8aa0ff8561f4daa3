import { corpusBleu, loadTokenizer, suitableTokenizer } from '@honyaku/bleu';
import { HonyakuError } from '@honyaku/common';
import { isBlank, keeping, type ParallelRecord, type ScoringRequest } from '@honyaku/corpus';
import type { Execution } from '@honyaku/engine';
import { withDistinctDocuments } from '../data/documents.js';
import { encodePair } from '../data/pair-format.js';
import { otherSide, type Direction } from '../model/architecture.js';
import type { Model, Network } from '../model/network.js';
import { ModelScorer } from '../search/scorer.js';
import type { SearchOptions } from '../search/options.js';
import { ModelTranslator } from '../search/translator.js';
import { total } from '../total.js';

export interface DevScores {
  /** The negative log-probability of a reference token, with no smoothing. */
  loss: number;
  bleu: number;
}

export interface Validation extends DevScores {
  /** The figures above are the means of these. `tokenizer` is the scorer's, and `metrics` are the plug-ins'. */
  directions: Record<string, DevScores & { tokenizer: string; metrics?: Record<string, number> }>;
}

function requestFor({ name, input }: Direction, record: ParallelRecord): ScoringRequest {
  return { ...record, source: record[input], target: record[otherSide(input)], direction: name };
}

/** Measures weights on a dev set, through the same translator and scorer that users call. */
export class Validator {
  /** The loss covers the pairs that training would take. BLEU covers every line. */
  private readonly scorable: ParallelRecord[];
  private readonly dev: ParallelRecord[];

  constructor(
    private readonly network: Network,
    dev: readonly ParallelRecord[],
    maxLength: number,
    private readonly execution: Execution,
  ) {
    const fits = (record: ParallelRecord) =>
      Object.values(encodePair(record, network.tokenizers)).every((ids) => ids.length <= maxLength);
    this.dev = withDistinctDocuments(dev);
    this.scorable = withDistinctDocuments(keeping((record) => !isBlank(record) && fits(record))(dev));
    if (this.scorable.length === 0) {
      const cure = 'give a dev set with one sentence on each line';
      throw new HonyakuError(
        'input',
        `Every dev pair is blank or has more than ${maxLength} tokens on a side; ${cure}.`,
      );
    }
  }

  async validate(model: Model, search: SearchOptions): Promise<Validation> {
    const directions: Validation['directions'] = {};
    for (const direction of this.network.directions) {
      directions[direction.name] = {
        loss: await this.loss(model, direction),
        ...(await this.bleu(model, direction, search)),
        ...(await this.metrics(model, direction)),
      };
    }
    const each = Object.values(directions);
    const mean = (figure: keyof DevScores) => total(each.map((scores) => scores[figure])) / each.length;
    return { loss: mean('loss'), bleu: mean('bleu'), directions };
  }

  private async loss(model: Model, direction: Direction): Promise<number> {
    const scorer = new ModelScorer(model, this.execution);
    const requests = this.scorable.map((record) => requestFor(direction, record));
    const scores = await scorer.score(requests).finally(() => scorer.dispose());
    return -total(scores.map(({ logProbability }) => logProbability)) / total(scores.map(({ tokens }) => tokens));
  }

  private async metrics(model: Model, direction: Direction) {
    const requests = this.scorable.map((record) => requestFor(direction, record));
    const metrics: Record<string, number> = {};
    for (const plugin of this.network.plugins)
      Object.assign(metrics, await plugin.measure?.(model, direction, requests, this.execution));
    return Object.keys(metrics).length > 0 ? { metrics } : {};
  }

  private async bleu(model: Model, direction: Direction, search: SearchOptions) {
    const pairs = this.dev.map((record) => requestFor(direction, record));
    // A model that learned from lower-cased or normalised text cannot write anything else.
    const output = this.network.tokenizers[otherSide(direction.input)];
    const references = pairs.map(({ target }) => output.prepare(target));
    const translator = new ModelTranslator(model, search, this.execution);
    // No plug-in may see a reference while it translates.
    const requests = pairs.map((pair) => ({ ...pair, target: undefined }));
    const translations = await translator.translate(requests).finally(() => translator.dispose());
    const language = this.network.languages?.split('-')[direction.input === 'source' ? 1 : 0];
    const tokenizer = suitableTokenizer(references, language);
    const options = { tokenize: await loadTokenizer(tokenizer), onWarning: () => {} };
    return {
      bleu: corpusBleu(
        translations.map(({ text }) => text),
        [references],
        options,
      ).score,
      tokenizer,
    };
  }
}

export function isBetter(a: DevScores, b: DevScores, selectBy: keyof DevScores): boolean {
  // Early on BLEU is 0 for every model.
  return selectBy === 'bleu' && a.bleu !== b.bleu ? a.bleu > b.bleu : a.loss < b.loss;
}
