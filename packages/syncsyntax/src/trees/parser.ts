import { HonyakuError } from '@honyaku/common';
import { AttentionReader, directionFor, type Direction, type Model, type Sentence } from '@honyaku/core-transformer';
import type { Execution } from '@honyaku/engine';
import { headsOf } from '../attention/heads.js';
import { liesIn } from '../attention/parses.js';
import { piecesOfWords, type Span } from '../attention/pieces.js';
import { syntaxSchema } from '../options.js';
import { treeFrom, type Arc } from './word-arcs.js';

export interface ParseRequest extends Pick<Sentence, 'source' | 'tags' | 'context' | 'fields'> {
  /** By default, what spaces part. */
  words?: readonly Span[];
}

const atSpaces = (text: string): Span[] =>
  [...text.matchAll(/\S+/g)].map(({ 0: word, index }) => ({ start: index, end: index + word.length }));

function attentionSettingsOf({ network }: Model) {
  const use = network.techniques.find(({ technique }) => technique.package === '@honyaku/syncsyntax');
  const settings = use && syntaxSchema.parse(use.options ?? {});
  return settings?.method === 'distance' ? undefined : settings;
}

/** Whether a model has attention heads that parse. */
export const canParse = (model: Model) => attentionSettingsOf(model) !== undefined;

/** Gives the dependency trees that a model's encoder has learned to find, in the language that a direction reads. */
export class ModelParser {
  private readonly direction: Direction;
  private readonly reader: AttentionReader;

  constructor(
    private readonly model: Model,
    { direction: asked }: { direction?: string } = {},
    execution: Execution = {},
  ) {
    const settings = attentionSettingsOf(model);
    if (!settings) {
      const cure = 'train one with syncsyntax and "method: dependency" or "method: synchronous"';
      throw new HonyakuError('option', `This model has no head that parses; ${cure}.`);
    }
    this.direction = directionFor(model.network, { direction: asked });
    const { encoder } = headsOf(model.network, this.direction, settings.layer);
    this.reader = new AttentionReader(model, [encoder], execution);
  }

  /** The words of each sentence, with their heads. A string stands for `{ source }`. */
  async parse(requests: readonly (string | ParseRequest)[]): Promise<Arc[][]> {
    const { name: direction, input } = this.direction;
    const sentences = requests.map((request) => {
      const { source, words = atSpaces(source), ...rest } = typeof request === 'string' ? { source: request } : request;
      if (liesIn(source, words) && (source.trim() || words.length === 0)) return { ...rest, source, words, direction };
      const cure = 'give their start and end, in order';
      throw new HonyakuError('input', `The words do not lie in ${JSON.stringify(source.slice(0, 60))}; ${cure}.`);
    });
    const weights = await this.reader.weights(sentences);
    return sentences.map(({ source, words }, index) =>
      treeFrom(weights[index][0], piecesOfWords(this.model.network.tokenizers[input], source, words), source, words),
    );
  }

  dispose(): Promise<void> {
    return this.reader.dispose();
  }
}
