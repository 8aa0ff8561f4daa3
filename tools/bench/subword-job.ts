// Our side of one job of subword.ts, in a process of its own so that its peak memory can be read.
import { readFileSync, writeFileSync } from 'node:fs';
import { readLines } from '@honyaku/common/lines';
import { learnBpe, parseTokenizer } from '@honyaku/subword';

export interface Job {
  task: 'learn' | 'encode';
  /** A file of lines. */
  text: string;
  /** The file that learning writes and encoding reads. */
  tokenizer: string;
  size: number;
  rounds: number;
}

export interface Timing {
  name: string;
  seconds: number[];
  megabytes: number;
}

const job = JSON.parse(process.argv[2]) as Job;
const lines = await readLines(job.text);

function learner() {
  return () => writeFileSync(job.tokenizer, learnBpe(lines, { size: job.size }).serialize());
}

/** A fresh tokenizer, so that each round starts with an empty cache. */
function encoder() {
  const tokenizer = parseTokenizer(readFileSync(job.tokenizer, 'utf8'));
  return () => lines.map((line) => tokenizer.encode(line));
}

const seconds = Array.from({ length: job.rounds }, () => {
  const run = job.task === 'learn' ? learner() : encoder();
  const start = performance.now();
  run();
  return (performance.now() - start) / 1000;
});
const timing: Timing = { name: 'Honyaku', seconds, megabytes: process.resourceUsage().maxRSS / 1024 };
console.log(JSON.stringify(timing));
