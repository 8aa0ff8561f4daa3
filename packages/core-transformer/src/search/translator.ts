import type { Translation, TranslationRequest, Translator } from '@honyaku/corpus';
import { threadsOf } from '@honyaku/engine';
import { anyCarries, type Carried } from '../data/documents.js';
import type { Direction } from '../model/architecture.js';
import type { Model } from '../model/network.js';
import { parseOptions } from '../parse-options.js';
import type { SearchSetup } from './batch-searcher.js';
import { checkEnsemble } from './ensemble.js';
import { checkSearchExecution, type SearchExecution } from './execution.js';
import { directionFor } from './inference.js';
import { LineTranslator } from './line-translator.js';
import { searchSchema, type SearchOptions, type SearchSettings } from './options.js';
import { readAhead } from './read-ahead.js';
import { checkRescoring, Rescorer } from './rescorer.js';
import { Scheduler, type PartSearcher } from './scheduler.js';
import { setUpSearch } from './setup.js';

export type Requests = readonly (string | TranslationRequest)[];

/** For each document, each plug-in's state after its latest sentence. */
type Documents = Map<string | undefined, Carried | undefined>;

const REMEMBERED_DOCUMENTS = 10_000;

export class ModelTranslator implements Translator {
  private readonly models: readonly Model[];
  private readonly settings: SearchSettings;
  private readonly carries: boolean;
  private readonly byDirection = new Map<Direction, Promise<LineTranslator>>();

  /** Several models translate together, as an ensemble. */
  constructor(
    models: Model | readonly Model[],
    options: SearchOptions = {},
    private readonly execution: SearchExecution = {},
  ) {
    this.models = [models].flat();
    this.settings = parseOptions(searchSchema, options);
    checkEnsemble(this.models);
    checkSearchExecution(execution, this.settings);
    checkRescoring(this.models[0], this.settings);
    const { plugins, directions } = this.models[0].network;
    this.carries = directions.some(({ input }) => anyCarries(plugins, input));
  }

  /** Calls may overlap. */
  translate(requests: Requests): Promise<Translation[]> {
    return this.translateGroup(requests, new Map());
  }

  /** Translates each group as it comes. A document may run on into later groups, until 10,000 others have come between. */
  stream(groups: AsyncIterable<Requests> | Iterable<Requests>): AsyncGenerator<Translation[]> {
    const documents: Documents = new Map();
    // Later groups keep the workers busy while the last batches of one end, unless they may need its translations.
    const atOnce = this.carries ? 1 : 1 + Math.ceil(threadsOf(this.execution) / 4);
    return readAhead(groups, atOnce, (requests) => this.translateGroup(requests, documents));
  }

  /** Frees the workers and the runtime's memory. Translations that have not begun fail. */
  async dispose(): Promise<void> {
    const translators = await Promise.allSettled(this.byDirection.values());
    this.byDirection.clear();
    for (const translator of translators) if (translator.status === 'fulfilled') await translator.value.dispose();
  }

  protected searcherFor(models: readonly Model[], setup: SearchSetup, execution: SearchExecution): PartSearcher {
    return new Scheduler(models, setup, execution);
  }

  protected async translateGroup(
    requests: Requests,
    documents: Documents,
    signal?: AbortSignal,
  ): Promise<Translation[]> {
    const { network } = this.models[0];
    // Round n holds the n-th sentence of every document, so documents keep their order and still share batches.
    const sentencesSeen = new Map<string | undefined, number>();
    const jobs = requests.map((request, index) => {
      const sentence = typeof request === 'string' ? { source: request } : request;
      const direction = directionFor(network, sentence);
      const document = anyCarries(network.plugins, direction.input) ? sentence.document : undefined;
      const round = sentencesSeen.get(document) ?? 0;
      if (document !== undefined) sentencesSeen.set(document, round + 1);
      return { index, sentence, document, round, direction };
    });

    const translations = new Array<Translation>(jobs.length);
    for (const round of Map.groupBy(jobs, (job) => job.round).values()) {
      for (const [direction, alike] of Map.groupBy(round, (job) => job.direction)) {
        const lines = alike.map(({ sentence, document }) => ({ sentence, carried: documents.get(document) }));
        const results = await (await this.translatorFor(direction)).translate(lines, signal);
        alike.forEach(({ index, document }, i) => {
          translations[index] = results[i].translation;
          if (document === undefined) return;
          // A map keeps the order of insertion, so the documents that have been silent longest come first.
          documents.delete(document);
          documents.set(document, results[i].carried);
        });
      }
    }
    for (const document of documents.keys()) {
      if (documents.size <= REMEMBERED_DOCUMENTS) break;
      documents.delete(document);
    }
    return translations;
  }

  private translatorFor(direction: Direction): Promise<LineTranslator> {
    const { models, settings, execution } = this;
    return this.byDirection.getOrInsertComputed(direction, () =>
      setUpSearch(models, direction, settings, execution).then((setup) => {
        const rescorer = settings.rescoring && new Rescorer(models, direction, settings, execution);
        return new LineTranslator(models[0], direction, settings, this.searcherFor(models, setup, execution), rescorer);
      }),
    );
  }
}
