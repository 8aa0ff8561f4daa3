import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { readCorpus } from '@honyaku/corpus';
import { openMaskedModel, openVectors, trainVectors, WordParaphraser } from '@honyaku/paraphrase';
import { dataFile, mbert, python, repository, torchEnvironment } from '../test-support.js';
import { corpora } from './corpora.js';
import { isChosen, type Benchmark } from './table.js';

const COUNT = 10;
const ROUNDS = 2;
const threads = availableParallelism();

interface Result {
  seconds: number;
  texts: string[][];
}

interface PeerSettings {
  precision: string;
  batchTokens: number;
  padded: boolean;
}

/** Sentences in groups, each of which is one call. */
type Groups = string[][];

function startPeer() {
  const script = join(repository, 'tools/peers/transformers_paraphrase.py');
  const child = spawn(python, [script, mbert], { env: torchEnvironment, stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async run(job: object): Promise<Result> {
      child.stdin.write(`${JSON.stringify({ ...job, count: COUNT, threads })}\n`);
      const answer = await answers.next();
      if (answer.done) throw new Error('The peer failed; run tools/install-python peers and tools/install-models.');
      return JSON.parse(answer.value) as Result;
    },
    stop: () => child.stdin.end(),
  };
}

/** Tries the precisions, then padding, then the batch sizes, keeping the best of each. */
async function tune(run: (settings: PeerSettings) => Promise<Result>, precisions: string[]): Promise<PeerSettings> {
  let settings: PeerSettings = { precision: precisions[0], batchTokens: 1024, padded: false };
  let best = Infinity;
  const changes = [...precisions.map((precision) => ({ precision })), { padded: true }, { batchTokens: 512 }];
  for (const change of [{}, ...changes, { batchTokens: 4096 }]) {
    const { seconds } = await run({ ...settings, ...change });
    if (seconds < best) [best, settings] = [seconds, { ...settings, ...change }];
  }
  return settings;
}

async function runOurs(paraphraser: WordParaphraser, groups: Groups): Promise<Result> {
  const start = performance.now();
  const texts: string[][] = [];
  for (const group of groups)
    for (const found of await paraphraser.paraphrase(group, COUNT)) texts.push(found.map(({ text }) => text));
  return { seconds: (performance.now() - start) / 1000, texts };
}

/** The percentage of the exact paraphrases that a run also found. */
function agreement(exact: string[][], { texts }: Result): number {
  const shared = exact.flatMap((wanted, n) => wanted.filter((text) => texts[n].includes(text)));
  return (100 * shared.length) / exact.flat().length;
}

const fastest = (results: Result[]) => results.toSorted((a, b) => a.seconds - b.seconds)[0];

export const benchmark: Benchmark = async function* (filter, folder) {
  const pairs = await corpora.tatoeba();
  const long = await readCorpus({ file: dataFile('kyoto/dev.tsv.gz') }, 'ja-en');
  const spread = <Item>(items: Item[], count: number) =>
    Array.from({ length: count }, (_, n) => items[Math.floor(((n + 0.5) * items.length) / count)]);
  const short = (side: 'source' | 'target', count: number) => spread(pairs, count).map((pair) => pair[side]);
  const cases = [
    { name: 'ja, 40 short', groups: [short('source', 40)] },
    { name: 'en, 40 short', groups: [short('target', 40)] },
    { name: 'ja, 8 long', groups: [spread(long, 8).map(({ source }) => source)] },
    { name: 'ja, one at a time', groups: short('source', 16).map((sentence) => [sentence]) },
  ];
  const precisions = ['float32', 'int8'];
  const chosen = cases.filter(({ name }) => precisions.some((precision) => isChosen(`${name}, ${precision}`, filter)));
  if (chosen.length === 0) return;

  // Speed does not depend on how good the vectors are, so one small set serves both languages.
  const path = join(folder, 'vectors.bin');
  const text = spread(pairs, 10_000).flatMap(({ source, target }) => [source, target]);
  await trainVectors(text, path, { dimensions: 300, epochs: 1, buckets: 50_000 });
  const vectors = openVectors(path);
  const models = [await openMaskedModel(mbert), await openMaskedModel(mbert, { int8: true })];
  const [exact, rounded] = models.map((model) => new WordParaphraser(model, { vectors }));
  const gapsOf = (text: string) =>
    exact
      .replaceableWords(text)
      .map(({ start, end }) => [text.slice(0, start), text.slice(start, end), text.slice(end)]);
  const peer = startPeer();
  try {
    for (const { name, groups } of chosen) {
      const runPeer = (settings: PeerSettings) =>
        peer.run({ ...settings, vectors: path, groups: groups.map((group) => group.map(gapsOf)) });
      const { texts: exactTexts } = await runOurs(exact, groups);
      for (const precision of precisions.filter((precision) => isChosen(`${name}, ${precision}`, filter))) {
        const isExact = precision === 'float32';
        const settings = await tune(runPeer, isExact ? ['float32'] : ['int8', 'bfloat16']);
        const [ourRuns, theirRuns]: Result[][] = [[], []];
        for (let round = 0; round < ROUNDS; round++) {
          ourRuns.push(await runOurs(isExact ? exact : rounded, groups));
          theirRuns.push(await runPeer(settings));
        }
        const [ours, theirs] = [fastest(ourRuns), fastest(theirRuns)];
        yield {
          case: `${name}, ${precision}`,
          peer: `transformers, ${settings.precision}, ${settings.batchTokens}${settings.padded ? ' padded' : ''}`,
          'our sentences/s': exactTexts.length / ours.seconds,
          'peer sentences/s': exactTexts.length / theirs.seconds,
          'our % as float32': agreement(exactTexts, ours),
          'peer % as float32': agreement(exactTexts, theirs),
          ratio: theirs.seconds / ours.seconds,
        };
      }
    }
  } finally {
    peer.stop();
    vectors.close();
    for (const model of models) await model.dispose();
  }
};
