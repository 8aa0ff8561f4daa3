import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { HonyakuError } from '@honyaku/common';
import type { PreTrainedModel, Tensor } from '@huggingface/transformers';
import type { LoadSettings } from './options.js';
import type { Transformers } from './transformers.js';

/** Tensors by name, whose first axis has one entry for each row of a batch. */
export type Rows = Record<string, Tensor>;

interface EncoderSession {
  run(feeds: Record<string, unknown>): Promise<Record<string, Tensor['ort_tensor']>>;
}

/** A model's encoder and its merged decoder, which takes keys and values from earlier steps or starts without. */
export class Graphs {
  private constructor(
    private readonly library: Transformers,
    private readonly model: PreTrainedModel,
    private readonly padId: number,
  ) {}

  static async load(library: Transformers, name: string, padId: number, settings: LoadSettings & { cache: string }) {
    const { dtype, device, threads, revision, cache } = settings;
    const isFolder = existsSync(name);
    if (!isFolder && process.env.HF_ENDPOINT) library.env.remoteHost = process.env.HF_ENDPOINT;
    try {
      const model = await library.AutoModelForSeq2SeqLM.from_pretrained(isFolder ? resolve(name) : name, {
        ...{ dtype, device, revision, cache_dir: join(cache, 'transformers'), local_files_only: isFolder },
        session_options: threads ? { intraOpNumThreads: threads } : {},
      });
      return new Graphs(library, model, padId);
    } catch (cause) {
      const problem = (cause as Error).message.split('\n')[0].replace(/^`local_files_only.*? and /, '');
      const cure = `it needs onnx/encoder_model and onnx/decoder_model_merged in ${dtype}, and the device ${device}`;
      throw new HonyakuError('model', `Cannot load ${name} (${problem.replace(/\.$/, '')}); ${cure}.`, { cause });
    }
  }

  /** `[row, longest]`, filled out at the end. */
  private padded(rows: ArrayLike<number>[], filler: number): Tensor {
    const longest = Math.max(...rows.map(({ length }) => length));
    const valueAt = (at: number) => rows[Math.floor(at / longest)][at % longest] ?? filler;
    const data = BigInt64Array.from({ length: rows.length * longest }, (_, at) => BigInt(valueAt(at)));
    return new this.library.Tensor('int64', data, [rows.length, longest]);
  }

  /** What the decoder attends to. */
  async encode(sentences: number[][]): Promise<Rows> {
    const ids = this.padded(sentences, this.padId);
    const mask = this.padded(
      sentences.map((sentence) => sentence.map(() => 1)),
      0,
    );
    // The library's own forward pass keeps the encoder's states to itself.
    const encoder = (this.model.sessions as Record<string, EncoderSession>).model;
    const outputs = await encoder.run({ input_ids: ids.ort_tensor, attention_mask: mask.ort_tensor });
    return { encoder_outputs: new this.library.Tensor(outputs.last_hidden_state), attention_mask: mask };
  }

  /** `logits` is `[row, position, vocabulary]`. `present` has the keys and values under the names that `past` needs. */
  async decode(memory: Rows, tokens: ArrayLike<number>[], past?: Rows): Promise<{ logits: Tensor; present: Rows }> {
    const inputs = { ...memory, decoder_input_ids: this.padded(tokens, this.padId), past_key_values: past };
    const { logits, ...rest } = (await this.model.forward(inputs)) as Rows;
    const present = Object.entries(rest).filter(([name]) => name.startsWith('present'));
    return {
      logits,
      present: Object.fromEntries(present.map(([name, t]) => [name.replace('present', 'past_key_values'), t])),
    };
  }

  /** The given rows of each tensor, in that order. */
  gather(tensors: Rows, rows: number[]): Rows {
    const gathered = Object.entries(tensors).map(([name, { type, data, dims, size }]): [string, Tensor] => {
      // Only bytes are copied, so the type does not matter.
      const from = data as Float32Array;
      const width = size / dims[0];
      const to = new (from.constructor as Float32ArrayConstructor)(rows.length * width);
      rows.forEach((row, place) => to.set(from.subarray(row * width, (row + 1) * width), place * width));
      return [name, new this.library.Tensor(type, to, [rows.length, ...dims.slice(1)])];
    });
    return Object.fromEntries(gathered);
  }

  async dispose(): Promise<void> {
    await this.model.dispose();
  }
}
