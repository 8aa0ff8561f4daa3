import { HonyakuError } from '@honyaku/common';
import { anyCarries, carryOn, type Carried } from '../data/documents.js';
import { makeExample } from '../data/example.js';
import { otherSide, type Direction, type Side } from '../model/architecture.js';
import type { Model } from '../model/network.js';
import type { Sentence } from '../model/plugin.js';
import { MAX_POSITIONS } from '../model/shape.js';
import { assembleLine, hypothesisOf } from './assemble.js';
import type { Part } from './batch-searcher.js';
import { splitLine } from './long-lines.js';
import type { SearchSettings } from './options.js';
import type { FinishedPath } from './path.js';
import type { Rescorer } from './rescorer.js';
import type { PartSearcher } from './scheduler.js';

/** Translates lines in one direction, each on its own. */
export class LineTranslator {
  private readonly output: Side;

  constructor(
    private readonly model: Model,
    private readonly direction: Direction,
    private readonly settings: SearchSettings,
    private readonly scheduler: PartSearcher,
    private readonly rescorer?: Rescorer,
  ) {
    this.output = otherSide(direction.input);
  }

  /** `carried` holds each plug-in's state in the line's document: before the line in a request, after it in a result. */
  async translate(requests: { sentence: Sentence; carried?: Carried }[], signal?: AbortSignal) {
    const { network, lengths } = this.model;
    const { input } = this.direction;
    const output = network.tokenizers[this.output];
    const carries = anyCarries(network.plugins, input);
    const lines = requests.map(({ sentence, carried }) => {
      const { parts, cutInside } = splitLine(sentence.source, network.tokenizers[input], lengths[input]);
      if (parts.length === 0) carried = carryOn(network.plugins, input, carried, sentence, { text: '' });
      return { sentence, carried, parts, cutInside, paths: [] as FinishedPath[][], reachedLimit: false };
    });
    const jobs = lines.flatMap((line) => line.parts.map((part, place) => ({ line, place, ...part })));
    // The parts of a line are consecutive sentences too, so each waits for what the one before it carries.
    for (const round of Map.groupBy(jobs, ({ place }) => (carries ? place : 0)).values()) {
      const sentences = round.map(({ line: { sentence }, place, text }) => ({
        ...sentence,
        source: text,
        ...(carries && place > 0 && { context: undefined }),
      }));
      const parts = round.map(({ line, text, ids }, i): Part => {
        const example = makeExample(network, { [input]: ids }, { sentence: sentences[i], input }, line.carried);
        return { text, ids, example, maxLength: this.maxLengthFor(ids.length) };
      });
      const found = await this.scheduler.search(parts, signal);
      await this.rescorer?.rescore(found);
      round.forEach(({ line }, i) => {
        const paths = found.get(parts[i])!;
        if (paths.length === 0) {
          throw new HonyakuError('model', 'The model gives no finite probabilities; train it again with a lower rate.');
        }
        line.paths.push(paths);
        line.reachedLimit ||= paths[0].ids.length >= parts[i].maxLength;
        if (carries)
          line.carried = carryOn(network.plugins, input, line.carried, sentences[i], hypothesisOf([paths], 0, output));
      });
    }
    return lines.map((line) => ({ translation: assembleLine(line, output, this.settings), carried: line.carried }));
  }

  private maxLengthFor(sourceLength: number): number {
    const generous = Math.max(3 * sourceLength + 10, this.model.lengths[this.output].usual, this.settings.minLength);
    return this.settings.maxLength ?? Math.min(generous, MAX_POSITIONS - 1);
  }

  async dispose(): Promise<void> {
    await Promise.all([this.scheduler.dispose(), this.rescorer?.dispose()]);
  }
}
