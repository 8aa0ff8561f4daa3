import { readdirSync } from 'node:fs';
import { Random } from '@honyaku/common';
import { readLines } from '@honyaku/common/lines';
import { rerank } from '@honyaku/reranker';
import { askOracle, dataFile } from '../test-support.js';
import { isChosen, median, type Benchmark } from './table.js';

const CANDIDATES = 50;
const ROUNDS = 3;

interface Run {
  means: number[][];
  seconds: number;
  cpuSeconds: number;
}

const cases = [
  { metric: 'chrf', peer: 'sacrebleu', sentences: 10 },
  { metric: 'bleu', peer: 'sacrebleu', sentences: 10 },
  { metric: 'chrf', peer: 'fastchrf', sentences: 100 },
] as const;

/** Each candidate starts as one WMT22 system's line and ends as another's. None is repeated, since we alone skip repeats. */
async function candidateLists(sentences: number): Promise<string[][]> {
  const names = readdirSync(dataFile('wmt22')).filter((name) => name.startsWith('ja-en.hyp'));
  const systems = await Promise.all(names.map((name) => readLines(dataFile(`wmt22/${name}`))));
  const random = new Random('candidates');
  const lists = systems[0].map((_, line) => {
    const texts = new Set<string>();
    for (let tries = 0; tries < 4 * CANDIDATES && texts.size < CANDIDATES; tries++) {
      const [first, second] = [0, 1].map(() => random.pick(systems)[line].trim().split(/\s+/));
      const cut = 1 + random.below(first.length);
      texts.add([...first.slice(0, cut), ...second.slice(cut)].join(' '));
    }
    return [...texts];
  });
  return random.shuffle(lists.filter(({ length }) => length === CANDIDATES)).slice(0, sentences);
}

async function ours(lists: string[][], by: 'chrf' | 'bleu'): Promise<Run> {
  const [began, usage] = [performance.now(), process.cpuUsage()];
  const given = lists.map((texts) => ({ source: 'source', candidates: texts.map((text) => ({ text })) }));
  const choices = await rerank(given, { by, languages: 'ja-en' });
  const { user, system } = process.cpuUsage(usage);
  const [seconds, cpuSeconds] = [(performance.now() - began) / 1000, (user + system) / 1e6];
  return { means: choices.map(({ candidates }) => candidates.map(({ total }) => 100 * total!)), seconds, cpuSeconds };
}

export const benchmark: Benchmark = async function* (filter) {
  const all = await candidateLists(Math.max(...cases.map(({ sentences }) => sentences)));
  for (const { metric, peer, sentences } of cases) {
    const name = `MBR with ${metric}, ${CANDIDATES} candidates`;
    if (!isChosen(`${name} ${peer}`, filter)) continue;
    const lists = all.slice(0, sentences);
    const rounds: [Run, Run & { version: string }][] = [];
    while (rounds.length < ROUNDS)
      rounds.push([await ours(lists, metric), askOracle('mbr.py', { peer, metric, lists })]);
    const [own, theirs] = rounds[0].map(({ means }) => means.flat());
    if (own.some((mean, i) => !(Math.abs(mean - theirs[i]) < 1e-3)))
      throw new Error(`${name}: ${peer}'s scores differ.`);
    const each = (side: 0 | 1, of: 'seconds' | 'cpuSeconds') =>
      (1000 * median(rounds.map((round) => round[side][of]))) / sentences;
    yield {
      case: name,
      peer: `${peer} ${rounds[0][1].version}`,
      'our ms a sentence': each(0, 'seconds'),
      'peer ms': each(1, 'seconds'),
      ratio: each(1, 'seconds') / each(0, 'seconds'),
      'ratio of CPU time': each(1, 'cpuSeconds') / each(0, 'cpuSeconds'),
    };
  }
};
