import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { hasMpi, twoRanks } from '../../../tools/mpi.js';
import { corpus, expectSuccess, honyaku, inFolder, set, small, start } from './support.js';

describe.runIf(hasMpi())('under mpirun', () => {
  const args = (out) => [
    'train',
    ...corpus,
    ...small,
    '--out',
    out,
    '--max-steps',
    '60',
    ...set('training.checkpointSeconds=0.2'),
  ];
  const weightsIn = (out) => readFileSync(inFolder(out, 'model.safetensors'));
  const stepsIn = (out) => readFileSync(inFolder(out, 'metrics.jsonl'), 'utf8').match(/"type":"step"/g).length;

  function processOfRank(launcher, rank) {
    const children = execFileSync('pgrep', ['-P', `${launcher.pid}`], { encoding: 'utf8' })
      .trim()
      .split('\n');
    return Number(
      children.find((pid) => readFileSync(`/proc/${pid}/environ`, 'utf8').includes(`OMPI_COMM_WORLD_RANK=${rank}`)),
    );
  }

  test('killing a rank stops the job, and the same command ends it as if nothing had happened', async () => {
    const whole = start(args('whole'), twoRanks);
    expect(await whole.ended, whole.output.stderr).toBe(0);
    expect(whole.output.stderr).toMatch(/on cpu in 2 processes/);

    const killed = start(args('killed'), twoRanks);
    const checkpoint = inFolder('killed/training/checkpoint.safetensors');
    await vi.waitUntil(() => existsSync(checkpoint), { timeout: 120_000, interval: 10 });
    process.kill(processOfRank(killed.child, 1), 'SIGKILL');
    expect(await killed.ended).not.toBe(0);
    expect(stepsIn('killed')).toBeLessThan(60);

    const resumed = start(args('killed'), twoRanks);
    expect(await resumed.ended, resumed.output.stderr).toBe(0);
    expect(resumed.output.stderr).toMatch(/Resuming after step [1-9]/);
    expect([weightsIn('killed').equals(weightsIn('whole')), stepsIn('killed')]).toEqual([true, 60]);
    // One process takes the same command, and finds the run ended.
    expect(expectSuccess(honyaku(args('killed'))).stderr).toMatch(/nothing to do/);
  });

  test('a mistake that only rank 0 sees ends every rank', async () => {
    const job = start(['train', '--source', 'absent.ja', '--target', 'train.en', '--out', 'never'], twoRanks);
    expect(await job.ended).toBe(1);
    expect(job.output.stderr.match(/honyaku: .*absent\.ja/g)).toHaveLength(1);
  });
});
