import { mkdirSync, rmSync } from 'node:fs';
import { askOracle, honyakuBin } from '../test-support.js';

export const SIZES = [90_000, 900_000];

export interface Run {
  output: string;
  seconds: number;
  megabytes: number;
}

export const timedRun = (command: string[]) => askOracle<Run>('timed_run.py', command);
export const honyakuData = (...args: string[]) => timedRun([process.execPath, honyakuBin, 'data', ...args]);

/** The large samples take hundreds of megabytes, so each case starts by removing the last one's. */
export function emptied(folder: string): string {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  return folder;
}
