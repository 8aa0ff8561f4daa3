import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { presets, saveModel } from '@honyaku/core-transformer';
import { learnBpe } from '@honyaku/subword';
import { honyakuBin } from '../test-support.js';
import { tanakaFiles } from './corpora.js';
import { peakMegabytes } from './peak-memory.js';
import { median, type Comparison } from './table.js';
import { randomModel, trainedFolder } from './translate-models.js';

const START_SECONDS = 1.5;
const PIPE_LINES = 1_000_000;

const startCommand = (args: string[]) =>
  spawn(process.execPath, [honyakuBin, 'translate', ...args], { stdio: ['pipe', 'pipe', 'ignore'] });

/** With the defaults, on a file of 50,000 lines. */
export async function firstLine(name: string): Promise<Comparison> {
  const args = [await trainedFolder(), '--input', tanakaFiles('train', '.gz').source];
  const times: number[] = [];
  while (times.length < 5) {
    const began = performance.now();
    const child = startCommand(args);
    await once(child.stdout, 'data');
    times.push((performance.now() - began) / 1000);
    child.kill('SIGKILL');
    await once(child, 'exit');
  }
  return { case: name, peer: `${START_SECONDS} s`, ratio: START_SECONDS / median(times), seconds: median(times) };
}

/** A very small model, so that the lines are many and the weights hide nothing. */
export async function longPipe(name: string, folder: string): Promise<Comparison> {
  const shape = { ...presets.tiny, width: 16, heads: 2, feedForward: 32, encoderLayers: 1, decoderLayers: 1 };
  await saveModel(folder, randomModel(shape, learnBpe(['0123456789'], { size: 300 })));
  const child = startCommand([folder, '--beam', '2', '--max-length', '2']);
  child.stdin.write(Array.from({ length: PIPE_LINES }, (_, index) => `${index}\n`).join(''));
  const peaks: number[] = [];
  let lines = 0;
  createInterface(child.stdout).on('line', () => {
    if (++lines % (PIPE_LINES / 4) !== 0) return;
    peaks.push(peakMegabytes(child));
    if (lines === PIPE_LINES) child.stdin.end();
  });
  await once(child, 'close');
  const figures = { 'peak MB by quarter': peaks.map(Math.round).join(', ') };
  return { case: name, peer: 'its first quarter', ratio: peaks[0] / peaks[3], ...figures };
}
