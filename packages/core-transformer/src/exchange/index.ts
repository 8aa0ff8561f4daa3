export { exportOnnx } from './export-onnx.js';
export { importMarian, type ImportOptions, type ImportResult } from './marian/import.js';

// Reading other people's models.
export { readMarianConfig } from './marian/config.js';
export { parseJson } from './marian/files.js';
export { readMarianTokenizers } from './marian/tokenizers.js';
export { openRepository, type Repository } from './repository.js';
export { readStateDict } from './torch/state-dict.js';
