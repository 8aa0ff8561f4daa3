import { version_core } from '@tensorflow/tfjs-core';
import { env } from 'onnxruntime-node';

export const runtimeVersions = { tfjs: version_core, onnxRuntime: env.versions.node ?? env.versions.common };
