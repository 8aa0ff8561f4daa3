import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { fromBinary } from '@bufbuild/protobuf';
import { ModelProtoSchema } from 'onnx-buf';
import { Builder, storeIn } from './builder.js';

/** Shapes and axes must stay in the graph, where the runtime's shape inference reads them. */
const LARGEST_INLINE_BYTES = 1024;
const LEAST_OPSET = 11;

/** The graph of an ONNX file, with its weights left where they lie. It throws a plain error at any fault. */
export async function graphOfOnnx(path: string): Promise<Builder> {
  const file = await readFile(path);
  const builder = new Builder(fromBinary(ModelProtoSchema, file));
  if (!builder.graph?.output.some(({ name }) => name === 'logits')) throw new Error('it has no output of logits');
  if (builder.opset < LEAST_OPSET) throw new Error(`its opset is older than ${LEAST_OPSET}`);
  for (const tensor of builder.graph.initializer) {
    // The parser gives views of the file, so their offsets are the file's.
    const { byteOffset, length } = tensor.rawData;
    if (length > LARGEST_INLINE_BYTES)
      storeIn(tensor, { location: basename(path), offset: byteOffset - file.byteOffset, length });
  }
  return builder;
}
