import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sizeOfShape } from '@honyaku/engine';
import { DEFAULT_MASKED_MODEL } from '@honyaku/paraphrase';
import { writeSafetensors } from '../packages/core-transformer/src/storage/safetensors.js';

type Named = [name: string, shape: number[]];

/** Puts in the cache, as the default model, a BERT of one layer whose every weight is 1. */
export async function cacheStandInBert(cache: string): Promise<void> {
  const pieces = '[UNK] [CLS] [SEP] [MASK] 日 年 was got for mail'.split(' ');
  const layer = (...names: string[]) => names.map((name) => `bert.encoder.layer.0.${name}`);
  const outputs = [...layer('attention.output', 'output'), 'cls.predictions.transform'];
  const linears = [
    ...layer('attention.self.query', 'attention.self.key', 'attention.self.value', 'intermediate.dense'),
    ...outputs.map((name) => `${name}.dense`),
  ];
  const norms = [...outputs, 'bert.embeddings'].map((name) => `${name}.LayerNorm`);
  const tables = Object.entries({ word: 10, position: 64, token_type: 1 });
  const shapes: Named[] = [
    ...tables.map(([name, rows]): Named => [`bert.embeddings.${name}_embeddings.weight`, [rows, 2]]),
    ...[...linears, ...norms].map((name): Named => [`${name}.weight`, norms.includes(name) ? [2] : [2, 2]]),
    ...[...linears, ...norms].map((name): Named => [`${name}.bias`, [2]]),
    ['cls.predictions.bias', [10]],
  ];
  const tensors = shapes.map(
    ([name, shape]) => [name, { shape, data: new Float32Array(sizeOfShape(shape)).fill(1) }] as const,
  );
  const model = join(cache, 'hub', DEFAULT_MASKED_MODEL);
  mkdirSync(model, { recursive: true });
  const sizes = {
    vocab_size: 10,
    max_position_embeddings: 64,
    hidden_size: 2,
    num_hidden_layers: 1,
    num_attention_heads: 1,
  };
  writeFileSync(join(model, 'config.json'), JSON.stringify({ ...sizes, hidden_act: 'gelu' }));
  writeFileSync(join(model, 'tokenizer_config.json'), '{}');
  writeFileSync(join(model, 'vocab.txt'), pieces.join('\n'));
  await writeSafetensors(join(model, 'model.safetensors'), Object.fromEntries(tensors));
}
