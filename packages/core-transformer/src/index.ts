export { HUB_NAME } from '@honyaku/common/hub';
export { HonyakuError, isHonyakuError } from '@honyaku/common';
export { z } from 'zod';

// Using and training models.
export type { TrainingData } from './data/training-set.js';
export type { Model, Network, TechniqueUse } from './model/network.js';
export { MAX_POSITIONS, presets, type Preset, type Shape } from './model/shape.js';
export { parseOptions } from './parse-options.js';
export * from './search/index.js';
export { ProtectingTranslator, proseOf, type TextFormat } from './markup/protecting-translator.js';
export * from './exchange/index.js';
export { loadModel, saveModel } from './storage/model-folder.js';
export { parseVersionedJson } from './storage/versioned-json.js';
export { whileLocked } from './storage/lock.js';
export { defaultCacheFolder, StepCache } from './storage/step-cache.js';
export { scalarsOf, type TrainingEvent, type TrainingResult } from './training/events.js';
export { trainingSchema, type Plan, type TrainingOptions } from './training/options.js';
export { train, type TrainingContext } from './training/train.js';
export type { Visits } from './training/loop.js';
export type { DevScores, Validation } from './training/validation.js';

// Training in several processes.
export type { Cluster } from './cluster/cluster.js';
export { dismiss, follow } from './cluster/follower.js';
export { joinMpi } from './cluster/mpi.js';

// Writing plug-ins.
export { batchInputs } from './data/batch.js';
export { anyCarries, withDistinctDocuments } from './data/documents.js';
export { makeExample, type Example, type Feature } from './data/example.js';
export type { Layout } from './data/layout.js';
export type { Architecture, Direction, Pass, Side, Stack } from './model/architecture.js';
export { createNetwork, translationLoss } from './model/network.js';
export { countParameters, initialWeights, type Parameter, type Weights } from './model/parameters.js';
export { defineTechnique } from './model/plugin.js';
export type { Files, Keep, LossTerm, Occasion, Plugin, Sentence, Technique, Tokenizers } from './model/plugin.js';
export { replaceHead, selectHead, type Attention, type AttentionSite, type BlockSite } from './network/attention.js';
export { Forward } from './network/forward.js';
export type { PassOutput, PassSite } from './network/stack.js';
