import type { ChildProcess } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** The most that a running process has held so far, as Linux gives it. */
export const peakMegabytes = ({ pid }: ChildProcess) =>
  Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
