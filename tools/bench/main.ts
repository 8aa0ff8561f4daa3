import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { formatTable, type Benchmark, type Comparison } from './table.js';

/** Each is a file beside this one that exports `benchmark`. */
const names = [
  'train',
  'quality',
  'prepare',
  'subword',
  'score',
  'rerank',
  'paraphrase',
  'translate',
  'serve',
  'align',
  'adapt',
  'data',
  'scaling',
  'techniques',
  'rare-words',
  'commands',
  'calls',
];

const { values, positionals } = parseArgs({ options: { json: { type: 'boolean' } }, allowPositionals: true });
const [name, ...filter] = positionals;
if (!names.includes(name)) {
  console.error(`Usage: npm run bench -- ${names.join('|')} [words of the cases to run] [--json]`);
  process.exit(2);
}

const { benchmark } = (await import(`./${name}.js`)) as { benchmark: Benchmark };
const rows: Comparison[] = [];
const folder = mkdtempSync(join(tmpdir(), 'honyaku-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
for await (const row of benchmark(filter, folder)) {
  rows.push(row);
  if (values.json) console.log(JSON.stringify(row));
  else console.error(`${row.case}: ${row.ratio.toFixed(2)}× ${row.peer}`);
}
if (!values.json) console.log(formatTable(rows));
