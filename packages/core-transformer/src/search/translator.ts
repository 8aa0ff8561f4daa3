import type { Translation, TranslationRequest, Translator } from '@honyaku/corpus';
import type { Execution } from '@honyaku/engine';
import { groupBy } from '../group-by.js';
import type { Direction } from '../model/architecture.js';
import type { Model } from '../model/network.js';
import { parseOptions } from '../parse-options.js';
import { directionFor } from './inference.js';
import { LineTranslator } from './line-translator.js';
import { searchSchema, type SearchOptions, type SearchSettings } from './options.js';

type Requests = readonly (string | TranslationRequest)[];

/** For each document, each plug-in's state after its latest sentence. */
type Documents = Map<string | undefined, unknown[]>;

export class ModelTranslator implements Translator {
  private readonly settings: SearchSettings;
  private readonly byDirection = new Map<Direction, LineTranslator>();

  constructor(
    private readonly model: Model,
    options: SearchOptions = {},
    private readonly execution: Execution = {},
  ) {
    this.settings = parseOptions(searchSchema, options);
  }

  translate(requests: Requests): Promise<Translation[]> {
    return this.translateGroup(requests, new Map());
  }

  /** Translates each group as it comes. A document may run on from one group into the next. */
  async *stream(groups: AsyncIterable<Requests> | Iterable<Requests>): AsyncGenerator<Translation[]> {
    const documents: Documents = new Map();
    for await (const requests of groups) yield await this.translateGroup(requests, documents);
  }

  /** Frees the runtime's memory. */
  async dispose(): Promise<void> {
    await Promise.all([...this.byDirection.values()].map((translator) => translator.dispose()));
  }

  private async translateGroup(requests: Requests, documents: Documents): Promise<Translation[]> {
    const { network } = this.model;
    const carries = network.plugins.some((plugin) => 'carry' in plugin);
    // Round n holds the n-th sentence of every document, so documents keep their order and still share batches.
    const sentencesSeen = new Map<string | undefined, number>();
    const jobs = requests.map((request, index) => {
      const sentence = typeof request === 'string' ? { source: request } : request;
      const document = carries ? sentence.document : undefined;
      const round = sentencesSeen.get(document) ?? 0;
      if (document !== undefined) sentencesSeen.set(document, round + 1);
      return { index, sentence, document, round, direction: directionFor(network, sentence) };
    });
    for (const document of documents.keys())
      if (jobs.length > 0 && !sentencesSeen.has(document)) documents.delete(document);

    const translations = new Array<Translation>(jobs.length);
    for (const round of groupBy(jobs, (job) => job.round).values()) {
      for (const [direction, alike] of groupBy(round, (job) => job.direction)) {
        const lines = alike.map(({ sentence, document }) => ({ sentence, carried: documents.get(document) }));
        const results = await this.translatorFor(direction).translate(lines);
        alike.forEach(({ index, sentence, document }, i) => {
          translations[index] = results[i];
          if (document === undefined) return;
          const states = network.plugins.map((plugin, p) =>
            plugin.carry?.(lines[i].carried?.[p], sentence, results[i]),
          );
          documents.set(document, states);
        });
      }
    }
    return translations;
  }

  private translatorFor(direction: Direction): LineTranslator {
    const translator =
      this.byDirection.get(direction) ?? new LineTranslator(this.model, direction, this.settings, this.execution);
    this.byDirection.set(direction, translator);
    return translator;
  }
}
