import { readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { readLines } from '@honyaku/common/lines';
import { askOracle, dataFile, honyakuBin, python } from '../test-support.js';
import { isChosen, median, type Benchmark } from './table.js';

const ours = [process.execPath, honyakuBin, 'score'];
const sacrebleu = join(dirname(python), 'sacrebleu');
const LARGE = 100_000;

interface Run {
  output: string;
  seconds: number;
  megabytes: number;
}

interface Case {
  name: string;
  rounds: number;
  flags: string[];
  peerFlags?: string[];
}

/** Writes the inputs as plain text, so that neither side is timed on gzip. */
async function prepareCases(folder: string): Promise<Case[]> {
  const read = (name: string) => readLines(dataFile(`wmt22/${name}.gz`));
  const save = (name: string, lines: string[]) => {
    writeFileSync(join(folder, name), lines.join('\n') + '\n');
    return join(folder, name);
  };
  const copy = async (name: string) => save(name, await read(name));
  const repeated = (lines: string[]) => Array.from({ length: LARGE }, (_, i) => lines[i % lines.length]);

  const systemNames = readdirSync(dataFile('wmt22')).flatMap((name) => /^ja-en\.hyp.*(?=\.gz)/.exec(name) ?? []);
  const systems = await Promise.all(systemNames.map(copy));
  const reference = await copy('ja-en.ref.A.en');
  const one = [reference, '-i', await copy('ja-en.hyp.NT5.en')];
  const japanese = [await copy('en-ja.ref.A.ja'), '-i', await copy('en-ja.hyp.NT5.ja'), '-l', 'en-ja'];
  // Lines recur here, which suits sacreBLEU: it caches what it has tokenised, and we do not.
  const allOutputs = (await Promise.all(systemNames.map(read))).flat();
  const large = [
    save('large.ref', repeated(await read('ja-en.ref.A.en'))),
    '-i',
    save('large.hyp', repeated(allOutputs)),
  ];
  return [
    { name: 'BLEU, one system', rounds: 11, flags: one },
    { name: 'BLEU, 100,000 lines', rounds: 3, flags: large },
    { name: 'BLEU, ja-mecab', rounds: 11, flags: japanese },
    { name: 'chrF, one system', rounds: 5, flags: [...one, '-m', 'chrf'] },
    { name: 'TER, one system', rounds: 3, flags: [...one, '-m', 'ter'] },
    {
      name: `paired bootstrap, ${systems.length} systems`,
      rounds: 5,
      flags: [reference, '-i', ...systems, '--paired-bs'],
      peerFlags: ['--paired-jobs', String(availableParallelism())],
    },
  ];
}

/** Every score, interval and p-value in the output. The notes under a table are worded differently. */
const figures = ({ output }: Run) => output.split('╛')[0].replace(/version:\S+/g, '');

export const benchmark: Benchmark = async function* (filter, folder) {
  const peer = askOracle<Run>('timed_run.py', [sacrebleu, '--version']).output.trim();
  for (const { name, rounds, flags, peerFlags = [] } of await prepareCases(folder)) {
    if (!isChosen(name, filter)) continue;
    const shared = [...flags, '-f', 'text', '-w', '2', '--quiet', '--force', '--no-color'];
    const pairs = Array.from({ length: rounds }, () => [
      askOracle<Run>('timed_run.py', [...ours, ...shared]),
      askOracle<Run>('timed_run.py', [sacrebleu, ...shared, ...peerFlags]),
    ]);
    for (const [own, theirs] of pairs) {
      if (figures(own) !== figures(theirs))
        throw new Error(`${name}: the scores differ.\n${own.output}${theirs.output}`);
    }
    const typical = (side: number, of: 'seconds' | 'megabytes') => median(pairs.map((pair) => pair[side][of]));
    yield {
      case: name,
      peer,
      'our s': typical(0, 'seconds'),
      'peer s': typical(1, 'seconds'),
      ratio: typical(1, 'seconds') / typical(0, 'seconds'),
      'our MB': typical(0, 'megabytes'),
      'peer MB': typical(1, 'megabytes'),
    };
  }
};
