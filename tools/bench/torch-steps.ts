import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Example } from '../../packages/core-transformer/src/data/example.js';
import { MUON } from '../../packages/core-transformer/src/optimizer/muon.js';
import { readSafetensors, writeSafetensors } from '../../packages/core-transformer/src/storage/safetensors.js';
import type { StepOptions } from '../../packages/core-transformer/src/training/stepper.js';
import { python, repository, torchEnvironment } from '../test-support.js';
import { RATE, type Case } from './train-case.js';

/** What `timedSteps` does, in PyTorch. */
export async function torchSteps(
  { network, weights, batches }: Case,
  options: StepOptions,
  folder: string,
  gpu = false,
) {
  const path = join(folder, 'weights.safetensors');
  await writeSafetensors(path, weights);
  const script = join(repository, 'tools/peers/torch_train.py');
  const child = spawn(python, [script], { env: torchEnvironment, stdio: ['pipe', 'pipe', 'inherit'] });
  const answers: AsyncIterator<string, undefined> = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function ask(question: object): Promise<string> {
    child.stdin.write(`${JSON.stringify(question)}\n`);
    const { value } = await answers.next();
    if (value === undefined) throw new Error('PyTorch stopped.');
    return value;
  }
  const asLists = batches.map((batch) =>
    batch.map(({ sequences }) => ({ source: Array.from(sequences.source), target: Array.from(sequences.target) })),
  );
  const job = {
    ...options,
    rate: RATE,
    muon: MUON,
    weights: path,
    shape: network.shape,
    threads: availableParallelism(),
    gpu,
  };
  const device = await ask({ ...job, batches: asLists });
  let step = 0;
  return {
    device,
    time: async (taken: Example[][], rateAt: (step: number) => number = () => RATE) =>
      Number(await ask({ steps: taken.map((batch) => [batches.indexOf(batch), rateAt(++step)]) })),
    weights: async () => (await ask({ steps: [], save: path }), (await readSafetensors(path)).tensors),
    dispose: () => Promise.resolve(void child.stdin.end()),
  };
}
