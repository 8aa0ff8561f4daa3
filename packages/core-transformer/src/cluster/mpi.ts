import { deserialize, serialize } from 'node:v8';
import { HonyakuError } from '@honyaku/common';
import type { Cluster } from './cluster.js';

/** Open MPI 3, 4 and 5 all have this name. */
const LIBRARY = process.platform === 'darwin' ? 'libmpi.40.dylib' : 'libmpi.so.40';
/** MPI counts in 32 bits, and takes room for a copy of what it reduces. */
const CHUNK = 2 ** 26;
/** `MPI_IN_PLACE` is this address. */
const IN_PLACE = 1;
/** `MPI_THREAD_FUNNELED`: the process has threads, and only this one calls MPI. */
const FUNNELED = 1;

function inChunks<Values extends Uint8Array | Float32Array>(values: Values, action: (chunk: Values) => void): void {
  for (let start = 0; start < values.length; start += CHUNK) action(values.subarray(start, start + CHUNK) as Values);
}

async function loadLibrary() {
  const path = process.env.HONYAKU_MPI_LIBRARY || LIBRARY;
  const refuse = (cause: unknown, problem: string): never => {
    throw new HonyakuError('device', `Training in several processes needs ${problem}.`, { cause });
  };
  const { default: koffi } = await import('koffi').catch((cause) => refuse(cause, 'koffi; run: npm install koffi'));
  // Starting MPI takes more stack than koffi gives a call by default.
  koffi.config({ sync_stack_size: 2 ** 23 });
  try {
    // Open MPI's own plug-ins look for its symbols.
    return koffi.load(path, { global: true });
  } catch (cause) {
    return refuse(cause, `Open MPI, and ${path} does not load; install it, or give its path in HONYAKU_MPI_LIBRARY`);
  }
}

/**
 * Joins the Open MPI job that started this process. `leave` ends its part in order. A process that exits without it
 * takes the whole job down, since the others would wait for it for ever. MPI does the same on any error of its own.
 */
export async function joinMpi(): Promise<Cluster & { leave(): void }> {
  const library = await loadLibrary();
  const [world, float, byte, plus] = ['comm_world', 'float', 'byte', 'op_sum'].map((name): unknown =>
    library.symbol(`ompi_mpi_${name}`),
  );
  const declare = (signature: string) => library.func(`int ${signature}`) as (...args: unknown[]) => number;
  const allReduce = declare('MPI_Allreduce(uintptr_t, void *, int, void *, void *, void *)');
  const allGather = declare('MPI_Allgatherv(uintptr_t, int, void *, void *, void *, void *, void *, void *)');
  const broadcast = declare('MPI_Bcast(void *, int, void *, int, void *)');
  const ask = (name: string) => {
    const answer = new Int32Array(1);
    declare(`${name}(void *, void *)`)(world, answer);
    return answer[0];
  };
  const abort = (status: number) => declare('MPI_Abort(void *, int)')(world, status || 1);

  declare('MPI_Init_thread(void *, void *, int, void *)')(null, null, FUNNELED, new Int32Array(1));
  process.on('exit', abort);
  const rank = ask('MPI_Comm_rank');
  return {
    rank,
    size: ask('MPI_Comm_size'),
    sum: (values) => inChunks(values, (chunk) => allReduce(IN_PLACE, chunk, chunk.length, float, plus, world)),
    gather(values, counts) {
      let end = 0;
      const starts = Int32Array.from(counts, (count) => (end += count) - count);
      allGather(IN_PLACE, 0, float, values, Int32Array.from(counts), starts, float, world);
    },
    broadcast<Message>(message?: Message): Message {
      const sent = rank === 0 ? serialize(message) : undefined;
      const length = Float64Array.of(sent?.length ?? 0);
      broadcast(length, length.byteLength, byte, 0, world);
      const bytes = sent ?? Buffer.allocUnsafeSlow(length[0]);
      inChunks(bytes, (chunk) => broadcast(chunk, chunk.length, byte, 0, world));
      return sent ? message! : (deserialize(bytes) as Message);
    },
    leave() {
      process.off('exit', abort);
      declare('MPI_Finalize()')();
    },
  };
}
