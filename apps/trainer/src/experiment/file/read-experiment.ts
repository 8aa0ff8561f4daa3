import { dirname, join, parse } from 'node:path';
import { parseOptions } from '@honyaku/core-transformer';
import { rebase } from '../../config/rebase.js';
import { pick } from '../../config/trees.js';
import { readYamlFile } from '../../config/yaml-file.js';
import { placeOfRow, placeOfTest, within } from '../within.js';
import { listed, mistake, rowsOf, type ModelRow, type Row } from './rows.js';
import { fileSchema, MAX_ROWS, settingsFields, variantSchema } from './schema.js';
import { settingsHashOf } from './settings-hash.js';
import { describeTest, type TestDescription } from './test-set.js';
import { expandVariables } from './variables.js';

export interface Experiment {
  file: string;
  title: string;
  description?: string;
  settingsHash: string;
  out: string;
  /** The folder of the step cache that holds its models and translations. */
  store: string;
  tests: TestDescription[];
  rows: Row[];
}

/** A row of a grid is tested against the same point of another grid, if `against` names one. */
function findAgainst({ name, suffix, against, tests }: Row, rows: Row[]): Row['against'] {
  if (typeof against !== 'string') return against;
  const other = rows.find((row) => row.name === against) ?? rows.find((row) => row.name === against + suffix);
  if (!other) {
    throw mistake(`against: no row is named "${against}"; the rows are: ${listed(rows.map((row) => row.name))}.`);
  }
  // A grid may name one of its own rows, which then has no test.
  if (other.name === name && !suffix) throw mistake('against: it names this row; name another.');
  if (tests.some((test) => other.tests.includes(test))) return other.name;
  throw mistake(`against: "${other.name}" has none of this row's test sets; name another row.`);
}

/** A file of pairs is otherwise read in its own order, which may be the reverse of the model's. */
function checkDirectionIsKnown({ from, languages, data }: ModelRow['settings']): void {
  if (from && !languages && [...data.train, data.dev].some((corpus) => corpus?.file && !corpus.languages)) {
    throw mistake(`its files must be read in the direction of ${from}; give "languages", such as ja-en.`);
  }
}

/** Reads and checks the file, and none of those that it names. `out` overrides the file's. */
export async function readExperiment(file: string, out?: string): Promise<Experiment> {
  const [tree, folder] = [await readYamlFile(file), dirname(file)];
  const expanded = await within(file, () => expandVariables(tree));
  const parsed = parseOptions(fileSchema, expanded, (key) => (key ? `${file}: ${key}` : file));

  const rows: Row[] = [];
  const surroundings = {
    folder,
    given: pick(tree, Object.keys(settingsFields)),
    tests: Object.keys(parsed.tests),
    earlier: rows,
  };
  for (const [index, given] of parsed.variants.entries()) {
    const variant = parseOptions(variantSchema, given, (key) => `${file}: variant ${index + 1}: ${key}`);
    await within(placeOfRow(file, variant.name), () => {
      for (const row of rowsOf(variant, surroundings)) {
        if (rows.some(({ name }) => name === row.name)) throw mistake(`two rows are named "${row.name}"; change one.`);
        if ('settings' in row) checkDirectionIsKnown(row.settings);
        if (rows.push(row) > MAX_ROWS) throw mistake(`there are more than ${MAX_ROWS} rows; split the file.`);
      }
    });
  }
  for (const row of rows) row.against = await within(placeOfRow(file, row.name), () => findAgainst(row, rows));

  const tests: TestDescription[] = [];
  for (const name of surroundings.tests) {
    await within(placeOfTest(file, name), () => {
      if (!rows.some((row) => row.tests.includes(name))) throw mistake('no row has it; add it to one, or remove it.');
      tests.push(describeTest(name, parsed, folder));
    });
  }
  const { title = parse(file).name, description } = parsed;
  out ??= parsed.out === undefined ? join('runs', parse(file).name) : rebase(parsed.out, folder);
  const store = parsed.store === undefined ? join(out, 'store') : rebase(parsed.store, folder);
  return { file, title, description, settingsHash: settingsHashOf(tree), out, store, tests, rows };
}
