import { mkdirSync, rmSync } from 'node:fs';
import { askOracle, honyakuBin } from '../test-support.js';

export const SIZES = [90_000, 900_000];

export interface Run {
  output: string;
  seconds: number;
  /** With its threads and child processes. Other work on the machine changes this far less than `seconds`. */
  cpuSeconds: number;
  megabytes: number;
}

export function timedRun(command: string[]): Run {
  // The shell's `times` adds two lines, and the second has the command's user and system time.
  const run = askOracle<Run>('timed_run.py', ['bash', '-c', '"$@" && times', 'bash', ...command]);
  const lines = run.output.trimEnd().split('\n');
  const times = [...lines.at(-1)!.matchAll(/(\d+)m([\d.]+)s/g)];
  const cpuSeconds = times.reduce((total, [, minutes, seconds]) => total + 60 * Number(minutes) + Number(seconds), 0);
  return { ...run, cpuSeconds, output: lines.slice(0, -2).join('\n') };
}

export const honyakuData = (...args: string[]) => timedRun([process.execPath, honyakuBin, 'data', ...args]);

/** The large samples take hundreds of megabytes, so each case starts by removing the last one's. */
export function emptied(folder: string): string {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  return folder;
}
