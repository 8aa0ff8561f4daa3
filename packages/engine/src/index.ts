export { HonyakuError } from '@honyaku/common';
export { checkGradients, type GradientCheck } from './check-gradients.js';
export * from './devices/index.js';
export { threadsOf } from './execution.js';
export { valueAndGradients } from './gradients.js';
export {
  constant,
  hostScalar,
  mapValues,
  sizeOfShape,
  type HostTensor,
  type HostTensors,
  type Tensor,
  type Tensors,
} from './host-tensor.js';
export * from './lanes/index.js';
export { toOnnx } from './onnx/serialize.js';
export { openSession as loadProgram } from './onnx/session.js';
export type { TensorFunction } from './onnx/trace.js';
export { cast, indexAlong } from './ops/coordinates.js';
export { smoothedCrossEntropy, type Projection } from './ops/cross-entropy.js';
export { dropout } from './ops/dropout.js';
export {
  add,
  div,
  exp,
  greater,
  log,
  mul,
  neg,
  onlyWhere,
  relu,
  sigmoid,
  sqrt,
  square,
  stopGradient,
  sub,
  swish,
  tanh,
} from './ops/elementwise.js';
export { fromGrid, gather, pick, toGrid, type Placement } from './ops/indexing.js';
export { linearInt8, quantise, type Int8Matrix } from './ops/int8.js';
export { layerNorm } from './ops/layer-norm.js';
export { linear, matMul } from './ops/matrix.js';
export { withGradient } from './ops/primitive.js';
export { broadcastLike, lengthOf, maskedSum, mean, sum, sumOfSquares } from './ops/reduce.js';
export { gatherColumns, topK } from './ops/selection.js';
export { concat, expandDims, reshape, reshapeLike, slice, split, transpose } from './ops/shape.js';
export { logSoftmax, softmax } from './ops/softmax.js';
export { createProgram, runOnce, type Program } from './program.js';
export { runtimeVersions } from './versions.js';
