import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parsePharaoh, symmetrize, SYMMETRIZATIONS, type Link, type ParallelFiles } from '@honyaku/corpus';
import { askOracle, honyakuBin, python, repository } from '../test-support.js';
import { goldJudge, splitWords, treebankJudge, type Judge, type WordPair } from './align-data.js';
import { corpora, writeParallel } from './corpora.js';
import { isChosen, type Benchmark } from './table.js';

interface Cost {
  seconds: number;
  megabytes: number;
}

const PEERS = ['fast_align', 'eflomal'];
const spaced = (pairs: WordPair[]) =>
  pairs.map(({ source, target }) => ({ source: source.join(' '), target: target.join(' ') }));

/** The whole command, from its start to its last line. */
function runOurs({ source, target }: ParallelFiles) {
  const flags = ['--exact', '--split-source', 'spaces', '--split-target', 'spaces'];
  const command = [process.execPath, honyakuBin, 'align', source, target, ...flags];
  return askOracle<Cost & { output: string }>('timed_run.py', command);
}

function runPeer(peer: string, text: string, wanted: number) {
  // A direct child would inherit this process's peak memory; a shell's child does not.
  const shell = ['-c', '"$@"; exit $?', 'sh', python, 'tools/peers/word_aligners.py', peer, text, `${wanted}`];
  const output = execFileSync('sh', shell, { cwd: repository, encoding: 'utf8', maxBuffer: 2 ** 30 });
  return JSON.parse(output) as Cost & { forward: string[]; reverse: string[] };
}

/** The judges' pairs come first in the text, in order. */
function measure(judges: Judge[], links: Link[][]): Record<string, number> {
  const rest = [...links];
  return Object.fromEntries(
    judges.flatMap((judge) => Object.entries(judge.measure(rest.splice(0, judge.pairs.length)))),
  );
}

const columns = (owner: string, { seconds, megabytes }: Cost, quality: Record<string, number> = {}) =>
  Object.fromEntries(
    Object.entries({ s: seconds, MB: megabytes, ...quality }).map(([name, value]) => [`${owner} ${name}`, value]),
  );

function* compare(name: string, pairs: WordPair[], judges: Judge[], peers: string[], folder: string) {
  const judged = judges.flatMap((judge) => judge.pairs);
  const records = spaced([...judged, ...pairs]);
  const text = join(folder, 'text');
  writeFileSync(text, records.map(({ source, target }) => `${source} ||| ${target}\n`).join(''));
  const ours = runOurs(writeParallel(text, records));
  const ourLinks = ours.output.split('\n', judged.length).map((line) => parsePharaoh(line));
  for (const peer of peers) {
    const theirs = runPeer(peer, text, judged.length);
    const joinedBy = (method: (typeof SYMMETRIZATIONS)[number]) =>
      theirs.forward.map((line, n) => symmetrize(parsePharaoh(line), parsePharaoh(theirs.reverse[n]), method));
    // With gold links, the peer gets whichever way of joining its directions scores best.
    const [quality] = SYMMETRIZATIONS.map((method) => measure(judges, joinedBy(method))).sort((a, b) =>
      'AER' in a ? a.AER - b.AER : 0,
    );
    yield {
      case: name,
      peer,
      ...columns('our', ours, measure(judges, ourLinks)),
      ...columns('peer', theirs, quality),
      ratio: theirs.seconds / ours.seconds,
    };
  }
}

export const benchmark: Benchmark = async function* (filter, folder) {
  const gold = process.env.HONYAKU_GOLD_LINKS;
  const kyotoJudges = async () => [await treebankJudge(), ...(gold ? [await goldJudge(gold)] : [])];
  const cases = [
    { name: 'tanaka 1,000', read: corpora.tanaka, size: 1000 },
    { name: 'tanaka 50,000', read: corpora.tanaka, size: 50_000 },
    { name: 'kyoto 40,000', read: corpora.kyoto, size: 40_000, judges: kyotoJudges },
  ];
  for (const { name, read, size, judges } of cases) {
    const peers = PEERS.filter((peer) => isChosen(`${name} ${peer}`, filter));
    if (peers.length === 0) continue;
    yield* compare(name, splitWords((await read()).slice(0, size)), (await judges?.()) ?? [], peers, folder);
  }

  if (!isChosen('million', filter)) return;
  const records = await corpora.tanaka();
  const once = runOurs(writeParallel(join(folder, 'once'), records));
  const repeated = runOurs(writeParallel(join(folder, 'million'), Array.from({ length: 20 }, () => records).flat()));
  const ratio = (20 * once.seconds) / repeated.seconds;
  yield { case: 'million: tanaka 20 times', peer: 'linear growth', ...columns('our', repeated), ratio };
};
