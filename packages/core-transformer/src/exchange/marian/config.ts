import { z } from 'zod';
import { shapeSchema, type Shape } from '../../model/shape.js';
import { parseOptions } from '../../parse-options.js';
import type { Repository } from '../repository.js';
import { parseJson, readFirst } from './files.js';

const MAX_VOCABULARY = 2 ** 20;
const count = z.int().min(1);
const size = count.max(MAX_VOCABULARY);
const id = z.int().min(0);

/** A key that is left out has the default that transformers gives it. */
const marianSchema = z
  .looseObject({
    model_type: z.literal('marian', 'only Marian (OPUS-MT) models can be imported'),
    d_model: count,
    encoder_layers: count,
    decoder_layers: count,
    encoder_attention_heads: count,
    decoder_attention_heads: count,
    encoder_ffn_dim: count,
    decoder_ffn_dim: count,
    activation_function: z.enum(['relu', 'swish', 'silu'], 'only relu and swish (silu) are supported'),
    scale_embedding: z.boolean().default(false),
    share_encoder_decoder_embeddings: z.boolean().default(true),
    vocab_size: size,
    decoder_vocab_size: size.nullish(),
    decoder_start_token_id: id,
  })
  .refine(
    (c) => c.encoder_attention_heads === c.decoder_attention_heads && c.encoder_ffn_dim === c.decoder_ffn_dim,
    'only models whose encoder and decoder have the same heads and feed-forward size are supported',
  );

export type MarianConfig = z.output<typeof marianSchema>;

export async function readMarianConfig(repository: Repository): Promise<{ config: MarianConfig; shape: Shape }> {
  const file = await readFirst(repository, ['config.json']);
  const config = parseJson(marianSchema, file);
  const shape: Shape = {
    width: config.d_model,
    heads: config.encoder_attention_heads,
    feedForward: config.encoder_ffn_dim,
    encoderLayers: config.encoder_layers,
    decoderLayers: config.decoder_layers,
    norm: 'post',
    activation: config.activation_function === 'relu' ? 'relu' : 'swish',
    outputBias: true,
    positions: 'halves',
  };
  return { config, shape: parseOptions(shapeSchema, shape, (key) => `Cannot import ${file.path}: ${key}`, 'model') };
}
