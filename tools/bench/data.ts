import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { filesOf, type Corpus } from '@honyaku/corpus';
import { dataFile, repository } from '../test-support.js';
import { corpora } from './corpora.js';
import { againstOpusFilter } from './data-opusfilter.js';
import { emptied, honyakuData, SIZES, timedRun, type Run } from './data-run.js';
import { copies, formats, writeSample } from './data-samples.js';
import { isChosen, type Benchmark } from './table.js';

const library = pathToFileURL(join(repository, 'packages/corpus/dist/index.js'));

/** Streams a corpus through the built library, in a process of its own. Starting that is left out of the CPU time. */
function read(corpus: Corpus, size: number): Run {
  const script = `
    import { streamCorpus } from ${JSON.stringify(library)};
    let [start, pairs] = [process.cpuUsage(), 0];
    for await (const record of streamCorpus(${JSON.stringify(corpus)}, 'ja-en')) pairs++;
    const { user, system } = process.cpuUsage(start);
    console.log(pairs, (user + system) / 1e6);`;
  const run = timedRun([process.execPath, '--input-type=module', '--eval', script]);
  const [pairs, cpuSeconds] = run.output.split(' ').map(Number);
  if (pairs !== size) throw new Error(`Read ${pairs} of ${size} pairs.`);
  return { ...run, cpuSeconds };
}

const command = (name: string, format: string, flags: (folder: string) => string[]) => ({
  name: `command, data ${name}, ${format}`,
  format,
  run: (corpus: Corpus, _: number, folder: string) =>
    honyakuData(name, ...filesOf(corpus), '--languages', 'ja-en', ...flags(folder)),
});

const cases = [
  ...formats.map((format) => ({ name: `reader, ${format}`, format, run: read })),
  command('check', 'TSV', () => ['--dev', dataFile('kyoto/dev.tsv.gz')]),
  command('clean', 'parallel files', (folder) => ['--out', join(folder, 'out.ja'), join(folder, 'out.en')]),
  command('clean', 'TSV', (folder) => ['--out', join(folder, 'out.tsv')]),
  command('split', 'TSV', (folder) => ['--out', join(folder, 'out')]),
];

/** Each reader and command on kyoto at two sizes, where a ratio of 1 or more is linear time; then `data clean`'s peer. */
export const benchmark: Benchmark = async function* (filter, scratch) {
  const records = await corpora.kyoto();
  for (const { name, format, run } of cases.filter(({ name }) => isChosen(name, filter))) {
    const [small, large] = SIZES.map((size) => {
      const folder = emptied(join(scratch, 'case'));
      return run(writeSample(format, join(folder, 'in'), copies(records, size)), size, folder);
    });
    yield {
      case: name,
      peer: 'ten times its CPU time for 90,000 pairs',
      ratio: (10 * small.cpuSeconds) / large.cpuSeconds,
      seconds: large.seconds,
      'CPU seconds': large.cpuSeconds,
      'peak MB': large.megabytes,
      'CPU seconds for 90,000': small.cpuSeconds,
      'MB for 90,000': small.megabytes,
    };
  }
  yield* againstOpusFilter(filter, scratch);
};
