import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { corpusBleu } from '@honyaku/bleu';
import { readLines } from '@honyaku/common/lines';
import { holdOut, type ParallelFiles } from '@honyaku/corpus';
import { honyakuBin, python, repository, torchEnvironment } from '../test-support.js';
import { corpora, tanakaFiles, writeParallel } from './corpora.js';
import { isChosen, type Benchmark } from './table.js';

const TANAKA_BLEU = 28;
/** Every schedule ends at its last step, so a system that falls short trains again from the start, this much longer. */
const LONGER = 1.2;

interface Data {
  train: ParallelFiles;
  dev: ParallelFiles;
  tokenize: 'none' | '13a';
}

/** Goes from raw files to a saved model in `folder`, on the clock, and then translates the dev set with a beam of 5. */
type System = (data: Data, steps: number, folder: string) => Promise<{ seconds: number; outputs: string[] }>;

const honyaku: System = ({ train, dev }, steps, folder) => {
  const run = (...args: string[]) =>
    execFileSync(process.execPath, [honyakuBin, ...args], { cwd: folder, stdio: 'pipe' });
  const files = [
    '--source',
    train.source,
    '--target',
    train.target,
    '--dev-source',
    dev.source,
    '--dev-target',
    dev.target,
  ];
  const began = performance.now();
  run('train', ...files, '--out', 'model', '--cache', 'cache', '--max-steps', `${steps}`);
  const seconds = (performance.now() - began) / 1000;
  return Promise.resolve({
    seconds,
    outputs: run('translate', 'model', '-i', dev.source).toString().split('\n').slice(0, -1),
  });
};

function toolkit(peer: string, settings: object): System {
  return async ({ train, dev }, steps, folder) => {
    const files = { 'train.ja': train.source, 'train.en': train.target, 'dev.ja': dev.source, 'dev.en': dev.target };
    const job = { peer, folder, files, steps, ...settings };
    const command = [join(repository, 'tools/peers/toolkit_run.py'), JSON.stringify(job)];
    const printed = execFileSync(join(dirname(python), '../toolkits/bin/python'), command, { env: torchEnvironment });
    return { seconds: Number(printed), outputs: await readLines(join(folder, 'dev.out')) };
  };
}

/** The peers' settings, and the steps at which each system starts, come from trials on tanaka's dev set. */
const common = {
  vocabulary: 4000,
  layers: 3,
  width: 128,
  feedForward: 512,
  dropout: 0,
  rate: 0.003,
  batchTokens: 1024,
};
const OUR_STEPS = 420;
/** The faster one first. */
const peers = [
  { name: 'JoeyNMT', steps: 1800, run: toolkit('JoeyNMT', { ...common, warmup: 150, deviation: 0.06, gain: 0.5 }) },
  { name: 'Eole', steps: 1800, run: toolkit('Eole', { ...common, warmup: 150, deviation: 0.05 }) },
];

/** Gives up, short of the target, once a run has taken `patience` seconds. */
async function trainUntil(
  target: number,
  system: System,
  firstSteps: number,
  data: Data,
  folder: string,
  patience = 1800,
) {
  const references = [await readLines(data.dev.target)];
  for (let steps = firstSteps; ; steps = Math.round(steps * LONGER)) {
    const { seconds, outputs } = await system(data, steps, mkdtempSync(join(folder, 'run-')));
    const bleu = corpusBleu(outputs, references, { tokenize: data.tokenize }).score;
    console.error(`  ${steps} steps, ${seconds.toFixed(0)} s: dev BLEU ${bleu.toFixed(2)}`);
    if (bleu >= target || seconds > patience) return { steps, seconds, bleu };
  }
}

type Reached = Awaited<ReturnType<typeof trainUntil>>;

const compare = (name: string, target: number, peer: string, ours: Reached, theirs: Reached) => ({
  case: name + (Math.min(ours.bleu, theirs.bleu) < target ? ', not reached' : ''),
  peer,
  ratio: theirs.seconds / ours.seconds,
  ...{ 'our s': ours.seconds, 'our steps': ours.steps, 'our BLEU': ours.bleu },
  ...{ 'peer s': theirs.seconds, 'peer steps': theirs.steps, 'peer BLEU': theirs.bleu },
});

export const benchmark: Benchmark = async function* (filter, folder) {
  let ours: Reached | undefined;
  let fastestPeer: number | undefined;
  for (const { name, run, steps } of peers.filter(({ name }) => isChosen(`tanaka ${name}`, filter))) {
    const tanaka: Data = { train: tanakaFiles('train', '.gz'), dev: tanakaFiles('dev'), tokenize: 'none' };
    ours ??= await trainUntil(TANAKA_BLEU, honyaku, OUR_STEPS, tanaka, folder);
    // A peer that falls short in the time in which another got there is not the one to beat.
    const theirs = await trainUntil(TANAKA_BLEU, run, steps, tanaka, folder, fastestPeer);
    fastestPeer ??= theirs.seconds;
    yield compare(`tanaka, to BLEU ${TANAKA_BLEU}`, TANAKA_BLEU, name, ours, theirs);
  }

  // Nothing was tuned on this corpus. The faster peer runs as on tanaka, and whatever it reaches is our target.
  const [{ name, run, steps }] = peers;
  if (!isChosen(`tatoeba ${name}`, filter)) return;
  const parts = holdOut(await corpora.tatoeba(), { size: 1000, seed: 1 });
  const [train, dev] = (['train', 'dev'] as const).map((part) => writeParallel(join(folder, part), parts[part]));
  const tatoeba: Data = { train, dev, tokenize: '13a' };
  const theirs = await trainUntil(0, run, steps, tatoeba, folder);
  yield compare(
    "tatoeba, to the peer's BLEU",
    theirs.bleu,
    name,
    await trainUntil(theirs.bleu, honyaku, OUR_STEPS, tatoeba, folder),
    theirs,
  );
};
