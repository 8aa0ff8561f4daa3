import { Random } from '@honyaku/common';
import type { Program, Value } from '@honyaku/engine';
import type { Example } from '../data/example.js';
import { BeamSearch } from './beam.js';
import type { DecoderPlan } from './decoder-plan.js';
import { ensemble } from './ensemble.js';
import type { SearchSettings } from './options.js';
import type { FinishedPath } from './path.js';
import { Sampling } from './sampling.js';
import { search, type Decoder, type SearchVocabulary, type Strategy } from './search.js';
import { ListMaker, type Shortlist } from './shortlist.js';
import { TransformerDecoder, type DecoderPrograms } from './transformer-decoder.js';

/** Everything about a search but the graphs, as plain data. */
export interface SearchSetup {
  /** One for each model. */
  plans: DecoderPlan[];
  vocabulary: SearchVocabulary;
  settings: SearchSettings;
  shortlist?: Shortlist;
}

/** One stretch of a line, searched on its own. */
export interface Part {
  text: string;
  ids: number[];
  example: Example;
  maxLength: number;
}

export type GraphName = { member: number; graph: keyof DecoderPrograms };

export interface Searcher {
  /** Set once it can search no more, as when its thread has crashed. */
  readonly failure?: Error;
  /** Each part's translations, best first. */
  search(batch: Part[]): Promise<FinishedPath[][]>;
  dispose(): Promise<void>;
}

/** Searches one batch at a time. It runs none of a plug-in's code, whose work is in the examples and the graphs. */
export class BatchSearcher implements Searcher {
  private readonly programs: Program<Value>[] = [];
  private readonly decoders: TransformerDecoder[];
  private readonly lists?: ListMaker;

  constructor(
    private readonly setup: SearchSetup,
    open: (name: GraphName) => Program<Value>,
  ) {
    this.decoders = setup.plans.map((plan, member) => {
      const [encode, step] = [open({ member, graph: 'encode' }), open({ member, graph: 'step' })];
      this.programs.push(encode, step);
      return new TransformerDecoder(plan, { encode, step });
    });
    this.lists = setup.shortlist && new ListMaker(setup.shortlist);
  }

  async search(batch: Part[]): Promise<FinishedPath[][]> {
    const { vocabulary, settings } = this.setup;
    const { rows, nbest, minLength, rescoring } = settings;
    const sentences = batch.map(({ text, maxLength }) => ({ strategy: this.strategyFor(text), minLength, maxLength }));
    await search(await this.start(batch), vocabulary, rows, sentences);
    return sentences.map(({ strategy }) => strategy.finished.slice(0, nbest > 1 || rescoring ? rows : 1));
  }

  async dispose(): Promise<void> {
    await Promise.all(this.programs.map((program) => program.dispose()));
  }

  private async start(batch: Part[]): Promise<Decoder> {
    const examples = batch.map(({ example }) => example);
    const lists = this.lists && batch.map(({ ids }) => this.lists!.listFor(ids));
    const members: Decoder[] = [];
    for (const decoder of this.decoders) members.push(await decoder.start(examples, lists));
    return members.length > 1 ? ensemble(members) : members[0];
  }

  private strategyFor(text: string): Strategy {
    const { rows, sampling, lengthPenalty } = this.setup.settings;
    const { eosId } = this.setup.vocabulary;
    if (!sampling) return new BeamSearch(rows, eosId, lengthPenalty);
    // Seeded by the text, so that a sample does not depend on where the line stands.
    return new Sampling(rows, eosId, new Random(sampling.seed, text), { ...sampling, lengthPenalty });
  }
}
