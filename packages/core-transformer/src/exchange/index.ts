export { exportOnnx } from './export-onnx.js';
export { importMarian, type ImportOptions, type ImportResult } from './marian/import.js';
