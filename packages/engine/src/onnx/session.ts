// Workers load this file, so it imports no tfjs.
import { InferenceSession, Tensor } from 'onnxruntime-node';
import type { HostTensor, HostTensors } from '../host-tensor.js';
import type { Program } from '../program.js';

/** ONNX has one namespace, and a function may give an output the name of an input. */
export const OUTPUT_PREFIX = 'output:';

/** Loads an ONNX model as a program. It takes the inputs that the model needs, and passes over any others. */
export async function openSession(model: Uint8Array, threads: number): Promise<Program> {
  const session = await InferenceSession.create(model, {
    executionProviders: ['cpu'],
    intraOpNumThreads: threads,
    // The level that folds transposes into the products beside them.
    graphOptimizationLevel: 'extended',
    // A memory plan would be kept for every shape ever seen.
    enableMemPattern: false,
    logSeverityLevel: 4,
    // Each session has its own threads, which would go on spinning while another session works.
    extra: { session: { force_spinning_stop: '1' } },
  });
  return {
    async run(values) {
      const feeds: Record<string, Tensor> = {};
      for (const name of session.inputNames) feeds[name] = new Tensor(values[name].data, values[name].shape);
      const outputs: HostTensors = {};
      for (const [name, { data, dims }] of Object.entries(await session.run(feeds))) {
        outputs[name.slice(OUTPUT_PREFIX.length)] = { data: data as HostTensor['data'], shape: [...dims] };
      }
      return outputs;
    },
    dispose: () => session.release(),
  };
}
