import { HonyakuError, Random } from '@honyaku/common';
import type { Hypothesis, Translation } from '@honyaku/corpus';
import type { Execution } from '@honyaku/engine';
import type { Tokenizer } from '@honyaku/subword';
import { makeExample, type Example } from '../data/example.js';
import { findPass, type Direction, type Side } from '../model/architecture.js';
import type { Model } from '../model/network.js';
import type { Sentence } from '../model/plugin.js';
import { MAX_POSITIONS } from '../model/shape.js';
import { BeamSearch } from './beam.js';
import { evenBatches } from './inference.js';
import { joinParts, splitLine } from './long-lines.js';
import type { SearchSettings } from './options.js';
import { Sampling } from './sampling.js';
import { search, type SearchVocabulary, type Strategy } from './search.js';
import { TransformerDecoder } from './transformer-decoder.js';

const BATCH_ROWS = 256;
/** A batch's source tokens times its rows for each sentence, which bounds the cache's size. */
const BATCH_CELLS = 8192;

/** One stretch of a line, searched on its own. */
interface Part {
  example: Example;
  strategy: Strategy;
  maxLength: number;
}

function searchVocabulary(tokenizer: Tokenizer): SearchVocabulary {
  const { size, bosId, eosId } = tokenizer;
  const texts = Array.from({ length: size }, (_, id) => tokenizer.decode([id]));
  const matching = (pattern: RegExp) => [...texts.keys()].filter((id) => pattern.test(texts[id]) && id !== eosId);
  const reserved = [...tokenizer.reserved.values()].filter((id) => id !== eosId);
  // A line break in a translation would put every later line out of step with its source.
  return { size, bosId, eosId, banned: [...reserved, ...matching(/[\n\r]/)], blank: new Set(matching(/^\s*$/)) };
}

/** Translates lines in one direction, each on its own. */
export class LineTranslator {
  private readonly output: Side;
  private readonly vocabulary: SearchVocabulary;
  private readonly decoder: TransformerDecoder;

  constructor(
    private readonly model: Model,
    private readonly direction: Direction,
    private readonly settings: SearchSettings,
    execution: Execution,
  ) {
    const pass = findPass(model.network.passes, direction.pass);
    this.output = pass.language;
    this.vocabulary = searchVocabulary(model.network.tokenizers[this.output]);
    this.decoder = new TransformerDecoder(model, pass, settings.rows, execution);
  }

  /** `carried` holds each plug-in's state in the line's document. */
  async translate(requests: { sentence: Sentence; carried?: unknown[] }[]): Promise<Translation[]> {
    const { network, lengths } = this.model;
    const { input } = this.direction;
    const { rows } = this.settings;
    const lines = requests.map(({ sentence, carried }) => {
      const { parts, cutInside } = splitLine(sentence.source, network.tokenizers[input], lengths[input]);
      const searches = parts.map(({ text, ids }): Part => ({
        example: makeExample(network, { [input]: ids }, { sentence: { ...sentence, source: text }, input }, carried),
        strategy: this.strategyFor(text),
        maxLength: this.maxLengthFor(ids.length),
      }));
      return { parts: searches, cutInside };
    });
    const parts = lines.flatMap((line) => line.parts);
    for (const batch of evenBatches(parts, this.decoder.encoders, BATCH_CELLS / rows, Math.ceil(BATCH_ROWS / rows))) {
      await search(await this.decoder.start(batch.map(({ example }) => example)), this.vocabulary, rows, batch);
    }
    return lines.map((line) => this.assemble(line.parts, line.cutInside));
  }

  private strategyFor(text: string): Strategy {
    const { rows, sampling, lengthPenalty } = this.settings;
    const { eosId } = this.vocabulary;
    if (!sampling) return new BeamSearch(rows, eosId, lengthPenalty);
    // Seeded by the text, so that a sample does not depend on where the line stands.
    return new Sampling(rows, eosId, new Random(sampling.seed, text), { ...sampling, lengthPenalty });
  }

  private maxLengthFor(sourceLength: number): number {
    const generous = Math.max(3 * sourceLength + 10, this.model.lengths[this.output].usual);
    return this.settings.maxLength ?? Math.min(generous, MAX_POSITIONS - 1);
  }

  /** The line's translation of a given rank joins its parts' of that rank, or their last if they have fewer. */
  private hypothesis(parts: Part[], rank: number): Hypothesis {
    const paths = parts.map(({ strategy: { finished } }) => finished[Math.min(rank, finished.length - 1)]);
    const tokenizer = this.model.network.tokenizers[this.output];
    return {
      text: joinParts(paths.map(({ ids }) => tokenizer.decode(ids).trim())),
      score: paths.reduce((total, { score }) => total + score / paths.length, 0),
    };
  }

  private assemble(parts: Part[], cutInside: boolean): Translation {
    if (parts.some(({ strategy }) => strategy.finished.length === 0)) {
      throw new HonyakuError('model', 'The model gives no finite probabilities; train it again with a lower rate.');
    }
    const { rows, nbest, sampling } = this.settings;
    const all = Array.from({ length: nbest > 1 ? rows : 1 }, (_, rank) => this.hypothesis(parts, rank));
    // A beam may reach one text by two segmentations. Repeated samples are kept, as their number means something.
    const isNew = ({ text }: Hypothesis, index: number) => all.findIndex((other) => other.text === text) === index;
    const [best, ...alternatives] = (sampling ? all : all.filter(isNew)).slice(0, nbest);

    const warnings: string[] = [];
    if (cutInside) warnings.push('a sentence is far longer than those trained on, and was translated in parts');
    if (parts.some(({ strategy, maxLength }) => strategy.finished[0].ids.length >= maxLength)) {
      warnings.push('the translation reached the length limit, and may be incomplete');
    }
    return { ...best, ...(nbest > 1 && { alternatives }), ...(warnings.length > 0 && { warnings }) };
  }

  dispose(): Promise<void> {
    return this.decoder.dispose();
  }
}
