import type { HostTensors } from './host-tensor.js';
import { toOnnx } from './onnx/serialize.js';
import { openSession } from './onnx/session.js';
import type { TensorFunction } from './onnx/trace.js';
import type { Program } from './program.js';

/** Runs a function as one ONNX graph, which it records at the first run. */
export class CompiledProgram {
  private session?: Promise<Program>;

  constructor(
    private readonly fn: TensorFunction,
    private readonly threads: number,
  ) {}

  async run(values: HostTensors): Promise<HostTensors> {
    this.session ??= openSession(toOnnx(this.fn, values), this.threads);
    return (await this.session).run(values);
  }

  async dispose(): Promise<void> {
    // A failure to load was reported by the run that met it.
    const session = await this.session?.catch(() => undefined);
    this.session = undefined;
    await session?.dispose();
  }
}
