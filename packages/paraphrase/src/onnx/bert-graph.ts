import { create } from '@bufbuild/protobuf';
import { ModelProtoSchema } from 'onnx-buf';
import { Builder } from './builder.js';
import type { Checkpoint } from './checkpoint.js';

export interface BertShape {
  layers: number;
  heads: number;
  width: number;
  epsilon: number;
}

/** The first BERTs keep TensorFlow's names. */
const spellings = (name: string) => [name, name.replace(/weight$/, 'gamma').replace(/bias$/, 'beta')];

/**
 * A graph from `input_ids` to `logits` over a BERT's own checkpoint, for the many that have no ONNX file. It has no
 * attention mask, since no batch is padded. It throws a plain error at any fault.
 */
export function bertGraph(checkpoint: Checkpoint, { layers, heads, width, epsilon }: BertShape): Builder {
  const empty = { irVersion: 9n, opsetImport: [{ version: 20n }], graph: { name: 'bert' } };
  const builder = new Builder(create(ModelProtoSchema, empty));
  function weight(...names: string[]): string {
    for (const name of names.flatMap(spellings)) {
      const value = checkpoint(builder, name);
      if (value) return value;
    }
    throw new Error(`it lacks the weight ${names[0]}`);
  }
  const node = builder.node.bind(builder);
  const product = (x: string, matrix: string) => node('MatMul', [x, node('Transpose', [matrix])]);
  const linear = (x: string, name: string) =>
    node('Add', [product(x, weight(`${name}.weight`)), weight(`${name}.bias`)]);
  const norm = (x: string, name: string) => {
    const operands = [x, weight(`${name}.LayerNorm.weight`), weight(`${name}.LayerNorm.bias`)];
    return node('LayerNormalization', operands, { epsilon: { float: epsilon } });
  };
  const addAndNorm = (x: string, update: string, name: string) =>
    norm(node('Add', [linear(update, `${name}.dense`), x]), name);

  function attend(x: string, name: string): string {
    const inHeads = (part: string, perm: number[]) =>
      node('Transpose', [node('Reshape', [linear(x, `${name}.${part}`), builder.integers(0, 0, heads, -1)])], { perm });
    const scores = node('MatMul', [inHeads('query', [0, 2, 1, 3]), inHeads('key', [0, 2, 3, 1])]); // [copies, heads, length, length]
    const weights = node('Softmax', [node('Mul', [scores, builder.scalar((width / heads) ** -0.5)])]);
    const mixed = node('MatMul', [weights, inHeads('value', [0, 2, 1, 3])]);
    return node('Reshape', [node('Transpose', [mixed], { perm: [0, 2, 1, 3] }), builder.integers(0, 0, -1)]);
  }

  const ids = builder.input('input_ids'); // [copies, length]
  const table = (name: string) => `bert.embeddings.${name}_embeddings.weight`;
  const length = node('Shape', [ids], { start: 1 });
  const positions = node('Slice', [weight(table('position')), builder.integers(0), length]); // [length, width]
  const firstSegment = node('Gather', [weight(table('token_type')), builder.integers(0)]); // [1, width]
  const words = node('Gather', [weight(table('word')), ids]); // [copies, length, width]
  let x = norm(node('Add', [words, node('Add', [positions, firstSegment])]), 'bert.embeddings');
  for (let layer = 0; layer < layers; layer++) {
    const name = `bert.encoder.layer.${layer}`;
    x = addAndNorm(x, attend(x, `${name}.attention.self`), `${name}.attention.output`);
    x = addAndNorm(x, node('Gelu', [linear(x, `${name}.intermediate.dense`)]), `${name}.output`);
  }
  x = norm(node('Gelu', [linear(x, 'cls.predictions.transform.dense')]), 'cls.predictions.transform');
  const scores = product(x, weight('cls.predictions.decoder.weight', table('word')));
  node('Add', [scores, weight('cls.predictions.decoder.bias', 'cls.predictions.bias')], {}, ['logits']);
  return builder;
}
