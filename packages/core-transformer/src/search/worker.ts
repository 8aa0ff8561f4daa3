import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { isHonyakuError } from '@honyaku/common';
import { loadProgram, mapValues, type HostTensors, type Program, type Value } from '@honyaku/engine';
import { BatchSearcher, type GraphName } from './batch-searcher.js';
import { Gate, type FromWorker, type ToWorker, type WorkerData } from './worker-protocol.js';

const port = parentPort!;
const { setup, execution, gate } = workerData as WorkerData;
const messages = on(port, 'message');
const receive = async () => (await messages.next()).value![0] as ToWorker;
const send = (message: FromWorker) => port.postMessage(message);

function leaveRuntime(): void {
  Atomics.store(gate, 0, Gate.outside);
  Atomics.notify(gate, 0);
}

async function inRuntime<Result>(action: () => Promise<Result>): Promise<Result> {
  if (Atomics.compareExchange(gate, 0, Gate.outside, Gate.inside) === Gate.shut) Atomics.wait(gate, 0, Gate.shut);
  try {
    return await action();
  } finally {
    leaveRuntime();
  }
}

/** The main thread has the model and its plug-ins, so it records the graph, given the shapes of the first inputs. */
function remoteProgram(name: GraphName): Program<Value> {
  let program: Program<Value> | undefined;
  return {
    async run(inputs) {
      if (!program) {
        send({
          needs: name,
          example: mapValues(inputs as HostTensors, (input) => ({ ...input, data: input.data.slice(0, 0) })),
        });
        const { onnx } = (await receive()) as { onnx?: Uint8Array };
        if (!onnx) throw new Error('The graph could not be recorded.');
        program = await inRuntime(() => loadProgram(onnx, execution));
      }
      return inRuntime(() => program!.run(inputs));
    },
    dispose: async () => program && inRuntime(() => program!.dispose()),
  };
}

leaveRuntime();
const searcher = new BatchSearcher(setup, remoteProgram);
for (let message = await receive(); 'batch' in message; message = await receive()) {
  await searcher.search(message.batch).then(
    (found) => send({ found }),
    (error: unknown) => send({ error, code: isHonyakuError(error) ? error.code : undefined }),
  );
}
await searcher.dispose();
port.close();
