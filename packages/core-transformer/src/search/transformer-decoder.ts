import type { HostTensor, HostTensors, Program, Value, Values } from '@honyaku/engine';
import { batchInputs, featureInputs } from '../data/batch.js';
import type { Example } from '../data/example.js';
import { HIDDEN, layOut, perToken } from '../data/layout.js';
import { BeamSlots, ownRowMask } from './beam-slots.js';
import { cacheNames, LISTED, type DecoderPlan } from './decoder-plan.js';
import { DeviceCache } from './device-cache.js';
import { discard } from './discard.js';
import { HostCache, keepSentences } from './host-cache.js';
import { KEYS_MULTIPLE, roundUp } from './padding.js';
import type { Choices, Decoder } from './search.js';

export type DecoderPrograms = Record<'encode' | 'step', Program<Value>>;

/** Runs a model's two graphs, for one batch at a time. */
export class TransformerDecoder {
  private readonly buffers: Float32Array[] = [];
  private readonly everyToken: Int32Array;
  /** The name of the axis of a sentence's rows, unless its length is always 1. */
  private readonly rowAxis?: string;

  constructor(
    private readonly plan: DecoderPlan,
    private readonly programs: DecoderPrograms,
  ) {
    this.everyToken = new Int32Array(plan.vocabularySize).map((_, token) => token);
    this.rowAxis = plan.single ? undefined : `${plan.pass.name}/length`;
  }

  /** With a shortlist, `lists` holds each sentence's tokens: the common ones, then its own. */
  async start(batch: Example[], lists?: Int32Array[]): Promise<Decoder> {
    const { plan } = this;
    const { pass } = plan;
    const source = batchInputs(plan.network, batch, plan.encoders, plan.padding.multiple);
    const memories = await this.readMemories(source, lists);
    const cache = plan.onDevice
      ? new DeviceCache(plan, memories)
      : new HostCache(plan, memories as HostTensors, this.buffers);
    const slots = new BeamSlots(plan.network.shape.width / plan.network.shape.heads, this.rowAxis);
    const masks = new Set(Object.values(pass.memories).map((read) => `${read}/paddingBias`));
    const [ids, positions] = [`${pass.name}/ids`, `${pass.name}/positions`];
    const inputs: Values = {};
    let sentences = batch.map((example, index) => ({ example, tokens: lists?.[index] ?? this.everyToken }));
    let [position, earlierRows] = [0, 0];
    let outputs: Values | undefined;
    return {
      step: async (step) => {
        const { kept, rows, tokens } = step;
        if (kept.length < sentences.length || rows !== earlierRows) {
          [sentences, earlierRows] = [kept.map((index) => sentences[index]), rows];
          for (const name of masks) inputs[name] = source[name] = keepSentences(source[name], kept);
          const examples = sentences.map(({ example }) => example);
          Object.assign(inputs, this.rowInputs(examples, rows));
        }
        const slotPlan = slots.advance(step);
        cache.prepare(inputs, kept, slotPlan);
        inputs.ancestry = slotPlan.ancestry;
        (inputs[ids] as HostTensor).data.set(tokens);
        (inputs[positions] as HostTensor).data.fill(position++);
        discard((outputs?.gains as HostTensor | undefined)?.data);
        outputs = await this.programs.step.run(inputs);
        cache.store(outputs);
        return this.choicesIn(outputs as HostTensors, (row) => sentences[Math.floor(row / rows)].tokens);
      },
      close: () => cache.close(),
    };
  }

  private async readMemories(source: HostTensors, lists?: Int32Array[]): Promise<Values> {
    const { common, pass } = this.plan;
    const own = common && lists && ownTokens(lists, common.length);
    const memories = await this.programs.encode.run({ ...source, ...own });
    for (const name of Object.values(LISTED)) if (name in memories) memories[name].axes = own?.listed.axes;
    for (const [block, read] of Object.entries(pass.memories)) {
      for (const name of cacheNames(this.plan, block)) memories[name].axes = ['sentences', undefined, `${read}/length`];
    }
    return memories;
  }

  private rowInputs(examples: Example[], rows: number): HostTensors {
    const { network, pass } = this.plan;
    const counts = examples.map(() => rows);
    const inputs = {
      ...layOut(pass.name, counts, rows, network.shape.heads),
      ...featureInputs(network, pass, examples, counts),
      [`${pass.name}/ids`]: perToken(pass.name, new Int32Array(examples.length * rows)),
      ownRow: ownRowMask(examples.length, rows, this.rowAxis),
    };
    // A single row is a whole sentence, and the graph takes the one for the other.
    const renamed = (axis?: string) =>
      axis === 'sentences' || axis === `${pass.name}/tokens` ? 'sentences' : undefined;
    if (this.plan.single) for (const input of Object.values(inputs)) input.axes = input.axes?.map(renamed);
    return inputs;
  }

  private choicesIn({ gains, tokens }: HostTensors, tokensOf: (row: number) => Int32Array): Choices[] {
    const { best } = this.plan;
    const width = gains.shape.at(-1)!;
    const chosen = new Int32Array(best ? gains.data.length : 0);
    const choices: Choices[] = [];
    for (let row = 0, start = 0; start < gains.data.length; row++, start += width) {
      for (let i = 0; best && i < width; i++) {
        chosen[start + i] = i < best.count ? tokens.data[row * best.count + i] : best.always[i - best.count];
      }
      const own = best ? chosen.subarray(start, start + width) : tokensOf(row);
      choices.push({ tokens: own, gains: gains.data.subarray(start, start + own.length) as Float32Array });
    }
    return choices;
  }
}

/** The lists past their common start, and what hides their padding, both `[sentence, listed]`. */
function ownTokens(lists: Int32Array[], common: number): HostTensors {
  const length = roundUp(Math.max(...lists.map((list) => list.length)) - common, KEYS_MULTIPLE);
  const listed = new Int32Array(lists.length * length);
  const padding = new Float32Array(listed.length).fill(HIDDEN);
  lists.forEach((list, sentence) => {
    listed.set(list.subarray(common), sentence * length);
    padding.fill(0, sentence * length, sentence * length + list.length - common);
  });
  const form = { shape: [lists.length, length], axes: ['sentences', 'listed'] };
  return { listed: { data: listed, ...form }, listedPadding: { data: padding, ...form } };
}
