import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { python, repository } from '../test-support.js';

const backends = { oneDNN: { CT2_USE_MKL: '0' }, 'MKL, packed': { CT2_USE_MKL: '1', CT2_PACKED_GEMM: '1' } };
type Backend = keyof typeof backends;

export interface PeerJob {
  /** Each is one call. */
  groups: string[][];
  /** For `translate_batch`. */
  options: object;
}

interface Settings {
  backend: Backend;
  threads: [inter: number, intra: number];
  batch: number;
}

export const describeSettings = ({ backend, threads, batch }: Settings) =>
  `${backend}, ${threads.join('×')}${batch ? `, ${batch}` : ''}`;

function start(folder: string, computeType: string, backend: Backend) {
  const script = join(repository, 'tools/peers/ctranslate2_translate.py');
  const args = [script, join(folder, 'peer'), join(folder, 'tokenizer.json'), computeType];
  const child = spawn(python, args, {
    env: { ...process.env, ...backends[backend] },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  return { input: child.stdin, answers: createInterface(child.stdout)[Symbol.asyncIterator]() };
}

/** CTranslate2 with one model at one precision. It reads its choice of matrix library once, so each has a process. */
export class Peer {
  private readonly processes: Map<Backend, ReturnType<typeof start>>;

  constructor(folder: string, computeType: 'float32' | 'int8') {
    this.processes = new Map(
      (Object.keys(backends) as Backend[]).map((name) => [name, start(folder, computeType, name)]),
    );
  }

  async run({ groups, options }: PeerJob, { backend, threads, batch }: Settings) {
    const { input, answers } = this.processes.get(backend)!;
    input.write(`${JSON.stringify({ groups, threads, options: { ...options, max_batch_size: batch } })}\n`);
    const answer = await answers.next();
    if (answer.done) throw new Error('CTranslate2 failed; install it with: .venv/bin/pip install ctranslate2');
    return JSON.parse(answer.value) as { seconds: number; texts: string[] };
  }

  /** Tries the batch sizes, then the ways to use the cores, then the libraries, keeping the best of each. */
  async tune(job: PeerJob): Promise<Settings> {
    const cores = availableParallelism();
    const sentences = job.groups[0].length;
    const batches = [8, 16, 32, 64, 128]
      .filter((size) => size * cores <= sentences && size * 64 >= sentences)
      .slice(-4);
    const usable = await this.usableBackends(job);
    const changes: Partial<Settings>[] = [
      ...batches.slice(1).map((batch) => ({ batch })),
      { threads: [1, cores] },
      ...usable.slice(1).map((backend) => ({ backend })),
    ];
    let settings: Settings = { backend: usable[0], threads: [sentences > 1 ? cores : 1, 1], batch: batches[0] ?? 0 };
    let best = (await this.run(job, settings)).seconds;
    for (const change of changes) {
      const { seconds } = await this.run(job, { ...settings, ...change });
      if (seconds < best) [best, settings] = [seconds, { ...settings, ...change }];
    }
    return settings;
  }

  dispose(): void {
    for (const { input } of this.processes.values()) input.end();
  }

  /** Fastest first. One that takes three times as long over a sentence, as MKL's int8 does on AMD, is left out. */
  private async usableBackends({ groups, options }: PeerJob): Promise<Backend[]> {
    const sample = {
      groups: [groups[0].slice(0, 1)],
      options: { ...options, min_decoding_length: 4, max_decoding_length: 4 },
    };
    const times = new Map<Backend, number>();
    for (const backend of this.processes.keys()) {
      const once = async () => (await this.run(sample, { backend, threads: [1, 1], batch: 0 })).seconds;
      times.set(backend, Math.min(await once(), await once(), await once()));
    }
    const fastest = Math.min(...times.values());
    return [...times]
      .filter(([, time]) => time < 3 * fastest)
      .sort((a, b) => a[1] - b[1])
      .map(([backend]) => backend);
  }
}
