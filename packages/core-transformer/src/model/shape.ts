import { z } from 'zod';

const count = z.int().min(1);

export const shapeFields = {
  width: count.max(8192).multipleOf(2).describe("Of the embeddings and each layer. Default: the preset's"),
  heads: count.describe("Of attention. They must divide the width. Default: the preset's"),
  feedForward: count.max(65536).describe("The width inside a feed-forward block. Default: the preset's"),
  encoderLayers: count.max(100).describe("The depth of the encoder. Default: the preset's"),
  decoderLayers: count.max(100).describe("The depth of the decoder. Default: the preset's"),
  norm: z
    .enum(['pre', 'post'])
    .describe('Whether a block normalises its input, or its sum with the residual. Default: `pre`'),
  activation: z.enum(['relu', 'swish']).describe('Of the feed-forward blocks. Default: `relu`'),
  outputBias: z.boolean().describe('Whether the output layer has a bias. Default: `false`'),
  positions: z
    .enum(['interleaved', 'halves'])
    .describe(
      "Whether the position encoding's sines and cosines alternate, or each fill half of the width as Marian's do. Default: `interleaved`",
    ),
};

export const shapeSchema = z
  .strictObject(shapeFields)
  .refine(({ width, heads }) => width % heads === 0, 'the width must be a multiple of the number of heads');

export type Shape = z.output<typeof shapeSchema>;

const usual = { norm: 'pre', activation: 'relu', outputBias: false, positions: 'interleaved' } as const;

const sizes = {
  tiny: { width: 128, heads: 4, feedForward: 512, encoderLayers: 3, decoderLayers: 3, ...usual },
  small: { width: 256, heads: 4, feedForward: 1024, encoderLayers: 3, decoderLayers: 3, ...usual },
  base: { width: 512, heads: 8, feedForward: 2048, encoderLayers: 6, decoderLayers: 6, ...usual },
} satisfies Record<string, Shape>;

/** The decoder runs once for each token and row of the beam, so moving its layers to the encoder saves most of the work. */
const shallow = (shape: Shape): Shape => ({ ...shape, encoderLayers: 2 * shape.encoderLayers, decoderLayers: 1 });

export const presets = {
  ...sizes,
  'tiny-shallow': shallow(sizes.tiny),
  'small-shallow': shallow(sizes.small),
  'base-shallow': shallow(sizes.base),
};

export type Preset = keyof typeof presets;
export const presetNames = Object.keys(presets) as Preset[];

/** The most tokens in any one sequence, its prefix and its end token included. */
export const MAX_POSITIONS = 1024;
