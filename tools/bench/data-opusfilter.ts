import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readParallel, type ParallelFiles } from '@honyaku/corpus';
import { dataFile, repository } from '../test-support.js';
import { corpora } from './corpora.js';
import { emptied, honyakuData, SIZES, timedRun } from './data-run.js';
import { copies, writeSample } from './data-samples.js';
import { isChosen, type Benchmark } from './table.js';

const opusfilter = join(repository, '.venv/opusfilter/bin/opusfilter');

// OpusFilter's ratio must stay below its threshold, and ours may equal its limit.
const lengthFilters = (ratio: number) => [
  { LengthFilter: { unit: 'char', min_length: 1, max_length: 1000 } },
  { LengthRatioFilter: { unit: 'char', threshold: ratio + 1e-9 } },
];

/** Only filters that both have, with the same meaning. OpusFilter takes one script a side, so not Japanese's three. */
const cases = [
  {
    name: 'kyoto: length, ratio, duplicates',
    records: corpora.kyoto,
    flags: ['--languages', 'ja-en', '--min-script', '0'],
    filters: lengthFilters(12),
  },
  {
    name: 'multi30k: length, ratio, script, duplicates',
    records: () => readParallel({ source: dataFile('multi30k/train.en.gz'), target: dataFile('multi30k/train.de.gz') }),
    flags: ['--languages', 'en-de'],
    filters: [...lengthFilters(4), { CharacterScoreFilter: { scripts: ['Latin', 'Latin'], thresholds: [0.1, 0.1] } }],
  },
];

function runOpusFilter({ source, target }: ParallelFiles, filters: object[], jobs: number, folder: string) {
  const filtered = ['filtered.source', 'filtered.target'];
  const steps = [
    { type: 'filter', parameters: { inputs: [source, target], outputs: filtered, filters, n_jobs: jobs } },
    { type: 'remove_duplicates', parameters: { inputs: filtered, outputs: ['theirs.source', 'theirs.target'] } },
  ];
  const config = join(folder, 'steps.yaml');
  writeFileSync(config, JSON.stringify({ common: { output_directory: folder }, steps }));
  // Its progress bar and log go to a file, so that the terminal does not slow it.
  return timedRun(['sh', '-c', '"$0" --overwrite "$1" 2>"$1.log"', opusfilter, config]);
}

/** Whole commands, from start to exit. OpusFilter gets the better of one process and two. */
export const againstOpusFilter: Benchmark = async function* (filter, scratch) {
  for (const { name, records, flags, filters } of cases) {
    for (const size of SIZES) {
      const title = `opusfilter, ${name}, ${size.toLocaleString('en')} pairs`;
      if (!isChosen(title, filter)) continue;
      if (!existsSync(opusfilter)) throw new Error('Run tools/install-opusfilter first.');
      const folder = emptied(join(scratch, 'case'));
      const files = writeSample('parallel files', join(folder, 'in'), copies(await records(), size)) as ParallelFiles;
      const out = ['source', 'target'].map((side) => join(folder, `ours.${side}`));
      const ours = honyakuData(
        'clean',
        files.source,
        files.target,
        ...flags,
        '--keep-identical',
        '--json',
        '--out',
        ...out,
      );
      const theirs = [1, 2].map((jobs) => runOpusFilter(files, filters, jobs, folder));
      const best = (figure: 'seconds' | 'cpuSeconds' | 'megabytes') => Math.min(...theirs.map((run) => run[figure]));
      for (const side of ['source', 'target']) {
        const [a, b] = ['ours', 'theirs'].map((who) => readFileSync(join(folder, `${who}.${side}`)));
        if (!a.equals(b)) throw new Error(`${title}: the two keep different pairs.`);
      }
      yield {
        case: title,
        peer: 'OpusFilter 3.3.1',
        ratio: best('seconds') / ours.seconds,
        seconds: ours.seconds,
        'CPU seconds': ours.cpuSeconds,
        'peak MB': ours.megabytes,
        'peer seconds': best('seconds'),
        'peer CPU seconds': best('cpuSeconds'),
        'peer MB': best('megabytes'),
        'both drop': size - (JSON.parse(ours.output) as { kept: number }).kept,
      };
    }
  }
};
