import { HonyakuError } from '@honyaku/common';
import type * as Transformers from '@huggingface/transformers';
import { z } from 'zod';
import { modelFiles } from '../model-files.js';
import { capitalised, wordingOf } from '../words.js';
import { readJson, requireFile } from './files.js';
import type { Filler, MaskedModel, MaskedModelOptions } from './masked-model.js';
import { openSession } from './session.js';
import { MaskingTokenizer } from './tokenizer.js';

const BATCH_TOKENS = 1024;
/** The masked word is no filler, and a vocabulary may hold it in several letter cases and widths. */
const SPARE_FILLERS = 8;
/** No token is longer, so a text past this many characters for each position is refused without being read. */
const LONGEST_TOKEN = 100;

const configSchema = z.looseObject({
  model_type: z.string().optional(),
  vocab_size: z.int().min(1).max(1e7),
  max_position_embeddings: z.int(),
  /** A classifier also has logits, which are not of words. */
  architectures: z.array(z.string().regex(/(ForMaskedLM|ForPreTraining|Model)$/)).nullish(),
});

interface Copy {
  ids: number[];
  word: string;
  fillers: Filler[];
}

/** Copies of one length, so that nothing is padded. */
function* batches(copies: Copy[]): Generator<Copy[]> {
  let batch: Copy[] = [];
  for (const copy of copies.toSorted((a, b) => a.ids.length - b.ids.length)) {
    const { length } = copy.ids;
    if (batch.length > 0 && (batch[0].ids.length !== length || batch.length * length >= BATCH_TOKENS)) {
      yield batch;
      batch = [];
    }
    batch.push(copy);
  }
  if (batch.length > 0) yield batch;
}

const withCapitalOf = (word: string, filler: string) => (/^\p{Lu}./u.test(word) ? capitalised(filler) : filler);

/** BERT or one of its kind, run by Transformers.js. */
export class Bert implements MaskedModel {
  private constructor(
    private readonly name: string,
    private readonly library: typeof Transformers,
    private readonly tokenizer: MaskingTokenizer,
    private readonly network: Transformers.PreTrainedModel,
    private readonly limit: number,
  ) {}

  static async open(library: typeof Transformers, name: string, options: MaskedModelOptions): Promise<Bert> {
    const files = modelFiles(name, options);
    const config = await readJson(await requireFile(files, 'config.json'), configSchema);
    const tokenizer = await MaskingTokenizer.load(files, library.PreTrainedTokenizer);
    const usable = new Float32Array(config.vocab_size).map((_, id) => (tokenizer.words[id] ? 1 : 0));
    const network = await openSession(library, { files, config, usable }, options);
    // RoBERTa and its kin count positions from 2.
    const positions =
      config.max_position_embeddings - (/roberta|camembert|mpnet/.test(config.model_type ?? '') ? 2 : 0);
    return new Bert(name, library, tokenizer, network, Math.min(positions, tokenizer.limit));
  }

  fits(text: string): boolean {
    return text.length <= this.limit * LONGEST_TOKEN && this.tokenizer.encode(text).length <= this.limit;
  }

  async fill(requests: Parameters<MaskedModel['fill']>[0], count: number): Promise<Filler[][][]> {
    const copies = requests.map(({ text, gaps }) =>
      this.tokenizer
        .maskedCopies(text, gaps)
        .map((ids, i): Copy => ({ ids, word: text.slice(gaps[i].start, gaps[i].end), fillers: [] })),
    );
    // A gap inside a token makes a copy longer than its text.
    for (const batch of batches(copies.flat().filter(({ ids }) => ids.length <= this.limit)))
      await this.fillBatch(batch, count).catch((cause: Error) => {
        const cure = 'check that it is a masked language model, and that the device has the memory for it';
        throw new HonyakuError('model', `Cannot run ${this.name} (${cause.message.split('\n')[0]}); ${cure}.`, {
          cause,
        });
      });
    return copies.map((ofText) => ofText.map(({ fillers }) => fillers));
  }

  async dispose(): Promise<void> {
    await this.network.dispose();
  }

  private async fillBatch(batch: Copy[], count: number): Promise<void> {
    const { maskId, words, ignoresCase } = this.tokenizer;
    const { Tensor, ones } = this.library;
    const integers = (values: number[], shape: number[]) =>
      new Tensor('int64', BigInt64Array.from(values, BigInt), shape);
    const shape = [batch.length, batch[0].ids.length];
    const width = Math.min(count + SPARE_FILLERS, words.length);
    const tokenIds = batch.flatMap(({ ids }) => ids);
    const places = batch.flatMap(({ ids }, row) => [row, ids.indexOf(maskId)]);
    const { probabilities, tokens } = (await this.network({
      input_ids: integers(tokenIds, shape),
      attention_mask: ones(shape),
      masked: integers(places, [1, batch.length, 2]),
      count: integers([width], [1]),
    })) as { probabilities: { data: Float32Array }; tokens: { data: BigInt64Array } }; // [1, copies, width]
    batch.forEach(({ word, fillers }, row) => {
      const wording = wordingOf(word);
      for (let at = row * width; at < (row + 1) * width && fillers.length < count; at++) {
        const filler = words[Number(tokens.data[at])];
        if (!filler || wordingOf(filler) === wording) continue;
        fillers.push({ word: ignoresCase ? withCapitalOf(word, filler) : filler, probability: probabilities.data[at] });
      }
    });
  }
}
