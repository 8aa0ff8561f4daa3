import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readLines } from '@honyaku/common/lines';
import { parseTokenizer } from '@honyaku/subword';
import { dataFile, python, repository } from '../test-support.js';
import type { Job, Timing } from './subword-job.js';
import { isChosen, median, type Benchmark } from './table.js';

/** tokenizers 1.0 has no trainer, so the last release with one is installed beside it. */
const withTrainers = join(repository, '.venv/tokenizers-with-trainers');

const tanaka = async (...names: string[]) =>
  (await Promise.all(names.map((name) => readLines(dataFile(`tanaka/${name}`))))).flat();
const kyoto = async () =>
  (await readLines(dataFile('kyoto/train.tsv.gz'))).slice(1).flatMap((row) => row.split('\t').slice(2));

const corpora = [
  { name: 'tanaka dev', read: () => tanaka('dev.ja', 'dev.en'), size: 1000, rounds: 9 },
  { name: 'tanaka', read: () => tanaka('train.ja.gz', 'train.en.gz'), size: 4000, rounds: 3 },
  { name: 'kyoto', read: kyoto, size: 8000, rounds: 1 },
];

/** The peer runs with each setting, on all cores, and its fastest counts. */
const peerSettings = { learn: ['metaspace', 'punctuation'], encode: ['batch', 'loop'] };

function run(command: string[], job: object, env = process.env): Timing {
  // A direct child would inherit this process's peak memory; a shell's child does not.
  const shell = ['-c', '"$@"; exit $?', 'sh', ...command, JSON.stringify(job)];
  return JSON.parse(execFileSync('sh', shell, { cwd: repository, env, encoding: 'utf8' })) as Timing;
}

const runOurs = (job: Job) => run([process.execPath, '--import', 'tsx', 'tools/bench/subword-job.ts'], job);

function runPeer(job: Job): Timing {
  const tokenizer = parseTokenizer(readFileSync(job.tokenizer, 'utf8'));
  const pieces = Array.from({ length: tokenizer.size }, (_, id) => tokenizer.piece(id));
  const characters = pieces.filter((piece) => [...piece].length === 1).length;
  const env = job.task === 'learn' ? { ...process.env, PYTHONPATH: withTrainers } : process.env;
  return peerSettings[job.task]
    .map((setting) => run([python, 'tools/peers/hf_subword.py'], { ...job, characters, setting }, env))
    .sort((a, b) => median(a.seconds) - median(b.seconds))[0];
}

export const benchmark: Benchmark = async function* (filter, folder) {
  const files = { text: join(folder, 'text'), tokenizer: join(folder, 'tokenizer.json') };
  for (const { name, read, size, rounds } of corpora) {
    const wanted = (task: string) => isChosen(`${task} ${name}`, filter);
    if (!wanted('learn') && !wanted('encode')) continue;
    const lines = await read();
    writeFileSync(files.text, lines.join('\n') + '\n');
    for (const task of ['learn', 'encode'] as const) {
      const job = { ...files, task, size, rounds };
      // Learning runs even when it is filtered out, since encoding needs its file.
      const ours = runOurs(job);
      if (!wanted(task)) continue;
      const peer = runPeer(job);
      yield {
        case: `${task} ${name}`,
        lines: lines.length.toLocaleString('en'),
        pieces: size,
        peer: peer.name,
        'our ms': 1000 * median(ours.seconds),
        'peer ms': 1000 * median(peer.seconds),
        'our MB': ours.megabytes,
        'peer MB': peer.megabytes,
        ratio: median(peer.seconds) / median(ours.seconds),
      };
    }
  }
};
