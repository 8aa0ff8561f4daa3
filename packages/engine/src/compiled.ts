import { availableParallelism } from 'node:os';
import { InferenceSession, Tensor as RuntimeTensor } from 'onnxruntime-node';
import { mapValues, type HostTensor, type HostTensors } from './host-tensor.js';
import { outputName, serialize } from './onnx/serialize.js';
import { trace, type TensorFunction, type Trace } from './onnx/trace.js';

/** Runs a function as one ONNX graph, which it records at the first run. */
export class CompiledProgram {
  private loaded?: Promise<{ session: InferenceSession } & Pick<Trace, 'inputs' | 'outputs'>>;

  constructor(
    private readonly fn: TensorFunction,
    private readonly threads = availableParallelism(),
  ) {}

  private async load(example: HostTensors) {
    const recorded = trace(this.fn, example);
    const session = await InferenceSession.create(serialize(recorded), {
      executionProviders: ['cpu'],
      intraOpNumThreads: this.threads,
      // The level that folds transposes into the products beside them.
      graphOptimizationLevel: 'extended',
      // A memory plan would be kept for every shape ever seen.
      enableMemPattern: false,
      logSeverityLevel: 4,
      // Each session has its own threads, which would go on spinning while another session works.
      extra: { session: { force_spinning_stop: '1' } },
      ...(process.env.PROF ? { enableProfiling: true, profileFilePrefix: process.env.PROF } : {}),
    });
    return { session, inputs: recorded.inputs, outputs: recorded.outputs };
  }

  async run(values: HostTensors): Promise<HostTensors> {
    const { session, inputs, outputs } = await (this.loaded ??= this.load(values));
    const results = await session.run(
      mapValues(inputs, ({ dtype }, name) => new RuntimeTensor(dtype, values[name].data, values[name].shape)),
    );
    return mapValues(outputs, (_, name) => {
      const { data, dims } = results[outputName(name)];
      return { data: data as HostTensor['data'], shape: [...dims] };
    });
  }

  async dispose(): Promise<void> {
    // A failure to load was reported by the run that met it.
    const loaded = await this.loaded?.catch(() => undefined);
    this.loaded = undefined;
    if (process.env.PROF) loaded?.session.endProfiling();
    await loaded?.session.release();
  }
}
