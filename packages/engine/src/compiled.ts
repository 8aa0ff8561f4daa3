import type { Value, Values } from './devices/device-tensor.js';
import { keepsTensors, type Execution } from './execution.js';
import { serialize } from './onnx/serialize.js';
import { openSession } from './onnx/session.js';
import { trace, type TensorFunction } from './onnx/trace.js';
import type { Keep, Program } from './program.js';

/** Runs a function as one ONNX graph, which it records at the first run. */
export class CompiledProgram {
  private session?: Promise<Program<Value>>;

  constructor(
    private readonly fn: TensorFunction,
    private readonly execution: Execution,
    private readonly keep: Keep,
  ) {}

  async run(values: Values): Promise<Values> {
    this.session ??= this.open(values);
    return (await this.session).run(values);
  }

  async dispose(): Promise<void> {
    // A failure to load was reported by the run that met it.
    const session = await this.session?.catch(() => undefined);
    this.session = undefined;
    await session?.dispose();
  }

  private open(example: Values): Promise<Program<Value>> {
    const { execution } = this;
    const recorded = trace(this.fn, example, execution.device);
    const kept = keepsTensors(execution) ? Object.keys(recorded.outputs).filter(this.keep) : [];
    return openSession(serialize(recorded), execution, kept);
  }
}
