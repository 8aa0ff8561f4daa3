import { HonyakuError } from '@honyaku/common';
import { nameOf, readLines, type TextInput } from '@honyaku/common/lines';
import { checkRange } from '../metrics/metric.js';
import { trimEnd } from '../python-text.js';
import { mistake } from './arguments.js';
import type { Options } from './flags.js';

export interface Text {
  name: string;
  lines: string[];
}

export interface TestSet {
  references: Text[];
  systems: Text[];
}

const STANDARD_INPUT = 'standard input';
const badInput = (message: string) => new HonyakuError('input', message);
const lineCount = ({ name, lines }: Text) => `${name} has ${lines.length} line${lines.length === 1 ? '' : 's'}`;

async function readText(input: TextInput): Promise<Text> {
  const name = nameOf(input);
  const lines = await readLines(input);
  if (lines.length === 0) throw badInput(`Nothing to score: ${name} is empty; check the step that wrote it.`);
  return { name, lines };
}

/** Splits every line at tabs. `cure` is for a line with another number of fields. */
function splitColumns({ name, lines }: Text, count: number, cure: string): string[][] {
  const rows = lines.map((line, i) => {
    const fields = line.split('\t').map(trimEnd);
    while (fields.length > count && fields.at(-1) === '') fields.pop();
    if (fields.length === count) return fields;
    const problem =
      trimEnd(line) === ''
        ? `it is blank, where ${count} tab-separated fields were expected; remove it`
        : `the number of tab-separated fields is ${fields.length}, not ${count}; ${cure}`;
    throw badInput(`${name}, line ${i + 1}: ${problem}.`);
  });
  return rows[0].map((_, column) => rows.map((fields) => fields[column]));
}

const trimmed = ({ name, lines }: Text): Text => ({ name, lines: lines.map(trimEnd) });

async function readReferences(paths: string[], columns: number): Promise<Text[]> {
  if (paths.length === 0) throw mistake('There is no reference file; name it first, as in: REFERENCE -i HYPOTHESES.');
  checkRange('--num-refs', columns, 1, 10_000);
  if (columns > 1 && paths.length > 1) throw mistake('--num-refs splits one file at tabs; drop it, or give one file.');
  const files: Text[] = [];
  for (const path of paths) files.push(await readText(path));
  const blank = files.find(({ lines }) => lines.every((line) => trimEnd(line) === ''));
  if (blank) throw badInput(`The reference ${blank.name} has only blank lines; check the step that wrote it.`);
  if (columns === 1) return files.map(trimmed);
  return splitColumns(files[0], columns, 'check --num-refs').map((lines) => ({ name: paths[0], lines }));
}

/** As in sacreBLEU, tabs on standard input part the outputs of several systems. */
async function readPipedSystems(paired: boolean): Promise<Text[]> {
  if (process.stdin.isTTY) throw mistake('There are no hypotheses; name their file with -i, or pipe them in.');
  const text = await readText({ name: STANDARD_INPUT, bytes: process.stdin });
  const count = trimEnd(text.lines[0]).split('\t').length;
  const columns = splitColumns(text, count, 'tabs there part systems, so use -i for text that contains tabs');
  if (count === 1) return [{ name: STANDARD_INPUT, lines: columns[0] }];
  return columns.map((lines, i) => ({ name: paired && i === 0 ? 'Baseline' : `System ${paired ? i : i + 1}`, lines }));
}

async function readSystemFiles([first, ...others]: string[], paired: boolean): Promise<Text[]> {
  // `-i baseline.txt *.txt` names the baseline twice. With nothing else to compare, the user means a self-test.
  const rivals = paired && others.some((path) => path !== first) ? others.filter((path) => path !== first) : others;
  const systems: Text[] = [];
  for (const path of [first, ...rivals]) {
    if (systems.some(({ name }) => name === path))
      throw mistake(`${path} is given to -i twice; name each system once.`);
    const { lines } = trimmed(await readText(path));
    systems.push({ name: paired && systems.length === 0 ? `Baseline: ${path}` : path, lines });
  }
  return systems;
}

function cureForLengths(text: Text, reference: Text, referenceCount: number): string {
  const [shorter, longer] = [text, reference].sort((a, b) => a.lines.length - b.lines.length);
  if (longer.lines.slice(shorter.lines.length).every((line) => line === '')) {
    return `remove the blank lines at the end of ${longer.name}`;
  }
  if (referenceCount > 1 && referenceCount === text.lines.length) {
    return 'the references look transposed: each file must hold one reference for every sentence';
  }
  if (longer === reference && longer.lines.length % shorter.lines.length === 0) {
    return "if a sentence's references are on successive lines, put them in separate files, or on one line with --num-refs";
  }
  return 'give every file one line per sentence, in the same order';
}

export async function readTestSet(referencePaths: string[], options: Options): Promise<TestSet> {
  const references = await readReferences(referencePaths, options['num-refs'] ?? 1);
  const paired = options['paired-bs'] ?? options['paired-ar'] ?? false;
  const systems = await (options.input ? readSystemFiles(options.input, paired) : readPipedSystems(paired));
  const [first] = references;
  const odd = [...references, ...systems].find(({ lines }) => lines.length !== first.lines.length);
  if (odd) {
    const cure = cureForLengths(odd, first, references.length);
    throw badInput(`The lengths differ: ${lineCount(odd)} but ${lineCount(first)}; ${cure}.`);
  }
  return { references, systems };
}
