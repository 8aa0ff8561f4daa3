import type { Translation } from '@honyaku/corpus';
import type { Model } from '../model/network.js';
import type { SearchSetup } from './batch-searcher.js';
import type { SearchExecution } from './execution.js';
import { Gatherer } from './gatherer.js';
import { Scheduler, type PartSearcher } from './scheduler.js';
import { ModelTranslator, type Requests } from './translator.js';

/**
 * A translator for servers. Calls that overlap share batches, which workers search, so the event loop stays free. They
 * share nothing else: each call has its own documents, and a faulty request fails its own call alone.
 */
export class BatchingTranslator extends ModelTranslator {
  /** `signal` withdraws the sentences whose search has not begun. */
  override translate(requests: Requests, { signal }: { signal?: AbortSignal } = {}): Promise<Translation[]> {
    return this.translateGroup(requests, new Map(), signal);
  }

  protected override searcherFor(
    models: readonly Model[],
    setup: SearchSetup,
    execution: SearchExecution,
  ): PartSearcher {
    return new Gatherer(new Scheduler(models, setup, execution, true));
  }
}
