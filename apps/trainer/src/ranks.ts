import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { dismiss, follow, joinMpi, type Cluster, type Technique } from '@honyaku/core-transformer';
import { likelyGpus } from '@honyaku/engine';
import { settleExecution, type ExecutionSettings } from './config/execution.js';

type Context = ExecutionSettings & { techniques: readonly Technique[]; cluster?: Cluster };

/** What `mpirun`, or Slurm's `srun --mpi=pmix`, says of this process. Undefined if neither started several. */
function placeInJob(env = process.env) {
  const size = env.OMPI_COMM_WORLD_SIZE ?? (env.PMIX_RANK && env.SLURM_STEP_NUM_TASKS);
  if (!(Number(size) > 1)) return undefined;
  return {
    localRank: Number(env.OMPI_COMM_WORLD_LOCAL_RANK ?? env.SLURM_LOCALID ?? 0),
    // Slurm writes "8(x2),4" for three machines.
    localRanks: parseInt(env.OMPI_COMM_WORLD_LOCAL_SIZE ?? env.SLURM_STEP_TASKS_PER_NODE ?? '1'),
    isBound: !env.OMPI_COMM_WORLD_SIZE || Object.keys(env).some((name) => name.endsWith('_bound_at_launch')),
  };
}

/** Leaves this rank one of the machine's NVIDIA cards, before anything loads CUDA. Both CUDA devices then use that one. */
function takeOneCard(localRank: number): void {
  const installed = readdirSync('/dev').filter((name) => /^nvidia\d+$/.test(name));
  const visible = process.env.CUDA_VISIBLE_DEVICES?.split(',') ?? installed.map((_, index) => `${index}`);
  if (visible.length > 1) process.env.CUDA_VISIBLE_DEVICES = visible[localRank % visible.length];
}

/** Calls `lead`: alone, or as rank 0 of an MPI job. Any other rank takes its share of the steps instead. */
export async function leadOrFollow(context: Context, lead: (context: Context) => Promise<unknown>): Promise<void> {
  const place = placeInJob();
  if (!place) return void (await lead(context));
  takeOneCard(place.localRank);
  // Unbound ranks all see the same cores, which may be only some of the machine's.
  const shared = place.isBound ? cpus().length : availableParallelism();
  const ownCores = Math.min(availableParallelism(), Math.floor(shared / place.localRanks));
  const execution = { ...context, threads: context.threads ?? Math.max(ownCores, 1) };
  const cluster = await joinMpi();
  if (cluster.rank === 0) {
    // WebGPU would put all of a machine's ranks on one card.
    const candidates = likelyGpus().filter((device) => device !== 'webgpu' || place.localRanks === 1);
    await lead({ ...(await settleExecution(execution, undefined, candidates)), cluster });
    dismiss(cluster);
  } else {
    // A scheduler signals every rank. Rank 0 needs the others until it has saved a checkpoint.
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
    const say = (message: string) => console.error(`rank ${cluster.rank}: ${message}`);
    await follow({ ...execution, cluster, onEvent: (event) => void (event.type === 'notice' && say(event.message)) });
  }
  cluster.leave();
}
