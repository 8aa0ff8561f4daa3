import { HonyakuError } from '@honyaku/common';
import { parseOptions, trainingSchema, type SearchOptions } from '@honyaku/core-transformer';
import { z } from 'zod';
import { rebaseData } from '../../config/data-config.js';
import { executionFields } from '../../config/execution.js';
import { isTree, type Tree } from '../../config/from-flags.js';
import { rebase } from '../../config/rebase.js';
import { merge, omit } from '../../config/trees.js';
import { checkTranslator } from '../../reranking/settings.js';
import { gridPoints } from './grid.js';
import { rebaseModels } from './rerank.js';
import { rowSchema, variantFields, type Settings, type Variant } from './schema.js';
import { expandVariables } from './variables.js';

interface RowBase {
  name: string;
  /** The part of the name that a grid added. */
  suffix: string;
  tests: string[];
  /** By default, the first row on each test set; `null` for none. */
  against?: string | null;
}

export interface ModelRow extends RowBase {
  /** The settings as written, for other rows to start from. */
  given: Tree;
  settings: Settings & Required<Pick<Settings, 'data'>>;
  search: SearchOptions;
  rerank?: Settings['rerank'];
  /** Whether it translates with the references of earlier sentences as its context. */
  oracle?: boolean;
  branch?: { row: ModelRow; step?: number };
}

/** A system that is there already: a model, a command or a service. */
export interface TranslatorRow extends RowBase {
  given: Tree;
  translator: NonNullable<Settings['translator']>;
  search: SearchOptions;
  rerank?: Settings['rerank'];
  /** Where and how its models run. */
  execution: Pick<Settings, keyof typeof executionFields>;
}

export interface OutsideRow extends RowBase {
  /** For each test set, a file for each run of the system. */
  outputs: Record<string, string[]>;
}

/** A line of the table. A new kind of system is a new member here, and its steps in plan.ts. */
export type Row = ModelRow | TranslatorRow | OutsideRow;

/** What a variant is read against. */
export interface Surroundings {
  folder: string;
  given: Tree;
  tests: string[];
  earlier: Row[];
}

/** The settings that a branch takes from its parent's model. */
const FIXED_BY_PARENT = ['from', 'model', 'vocabulary', 'preparation'];

export const mistake = (message: string) => new HonyakuError('option', message);
export const listed = (names: string[]) => names.map((name) => `"${name}"`).join(', ') || 'none';

function earlierModel<Kind extends Row>(key: string, name: string, models: Kind[]): Kind {
  const found = models.find((row) => row.name === name);
  if (found) return found;
  throw mistake(`${key}: no model above it is named "${name}"; those above are: ${listed(models.map((m) => m.name))}.`);
}

function checkBranch(given: Tree, { seeds }: Settings, { row, step }: NonNullable<ModelRow['branch']>) {
  const fixed = FIXED_BY_PARENT.find((key) => key in given);
  if (fixed) throw mistake(`a branch keeps the model of "${row.name}"; leave out "${fixed}".`);
  const extra = seeds.find((seed) => !row.settings.seeds.includes(seed));
  if (extra !== undefined) throw mistake(`seeds: "${row.name}" has no seed ${extra} to branch from; add it there.`);
  const { maxSteps = 0, maxEpochs, maxMinutes } = row.settings.training;
  if (step === undefined || (step <= maxSteps && (maxEpochs ?? maxMinutes) === undefined)) return;
  throw mistake(`branch.step: give "${row.name}" a training.maxSteps of at least ${step}, and no other limit.`);
}

function settingsOf(name: string, given: Tree, folder: string): ModelRow['settings'] {
  if (isTree(given.training) && 'seed' in given.training) throw mistake('training.seed: list it under "seeds".');
  const { data, from, cache, ...rest } = parseOptions(
    rowSchema,
    { name, ...expandVariables(given) },
    (key) => key || 'its keys',
  );
  if (!data) throw mistake('data: it is missing; name the corpora to train on under data.train.');
  return {
    ...rest,
    data: rebaseData(data, folder),
    from: from && rebase(from, folder),
    cache: cache && rebase(cache, folder),
  };
}

/** As written, since the search takes options and not the settings that its schema makes of them. */
function searchOf(given: Tree, folder: string): SearchOptions {
  const search = (expandVariables(given).decoding ?? {}) as SearchOptions;
  return { ...search, shortlist: search.shortlist && rebase(search.shortlist, folder) };
}

function translatorRow(variant: Variant, given: Tree, folder: string) {
  const isModel = isTree(given.translator) && 'model' in given.translator;
  const forTraining = [
    'data',
    'seeds',
    'branch',
    'oracle',
    ...Object.keys(trainingSchema.shape),
    ...(isModel ? [] : ['decoding']),
  ];
  const written = [...Object.keys(variant), ...Object.keys(variant.grid ?? {}).map((key) => key.split('.')[0])];
  const extra = written.find((key) => forTraining.includes(key) && variant[key] !== null);
  if (extra) throw mistake(`"${extra}" has no effect on this translator; leave it out.`);
  const parsed = parseOptions(rowSchema, { name: variant.name, ...expandVariables(given) }, (key) => key || 'its keys');
  checkTranslator(parsed.translator!);
  const [translator, rerank] = [rebaseModels(parsed.translator!, folder), rebaseModels(parsed.rerank, folder)];
  return {
    translator,
    rerank,
    search: isModel ? searchOf(given, folder) : {},
    execution: z.object(executionFields).parse(parsed),
  };
}

function modelRows(variant: Variant, { folder, given: common, tests, earlier }: Surroundings): Row[] {
  if (variant.like && variant.branch) throw mistake('a branch starts with the settings of its parent; drop "like".');
  const like =
    variant.like === undefined
      ? undefined
      : earlierModel(
          'like',
          variant.like,
          earlier.filter((row) => 'given' in row),
        );
  const parent =
    variant.branch &&
    earlierModel(
      'branch',
      variant.branch.from,
      earlier.filter((row) => 'settings' in row),
    );
  const branch = parent
    ? { row: parent, step: variant.branch?.step }
    : like && 'branch' in like
      ? like.branch
      : undefined;
  const start = parent ? omit(parent.given, FIXED_BY_PARENT) : (like?.given ?? common);
  return gridPoints(merge(start, omit(variant, Object.keys(variantFields))), variant.grid).map(({ suffix, given }) => {
    const own = {
      name: variant.name + suffix,
      suffix,
      given,
      tests: variant.tests ?? (like ?? parent)?.tests ?? tests,
      against: variant.against,
    };
    if (given.translator) return { ...own, ...translatorRow(variant, given, folder) };
    const settings = settingsOf(variant.name, given, folder);
    if (branch) checkBranch(given, settings, branch);
    const rerank = rebaseModels(settings.rerank, folder);
    return { ...own, oracle: variant.oracle, settings, search: searchOf(given, folder), rerank, branch };
  });
}

function outsideRow({ name, against, outputs, ...rest }: Variant, folder: string): OutsideRow {
  const [extra] = Object.keys(rest);
  if (extra) throw mistake(`"${extra}" has no effect on a system's finished outputs; leave it out.`);
  const files = Object.entries(expandVariables({ outputs }).outputs as OutsideRow['outputs']);
  const rebased = files.map(([test, paths]) => [test, paths.map((path) => rebase(path, folder))] as const);
  return { name, suffix: '', against, tests: files.map(([test]) => test), outputs: Object.fromEntries(rebased) };
}

/** The rows of one variant: several if it is a grid. */
export function rowsOf(variant: Variant, surroundings: Surroundings): Row[] {
  const rows = variant.outputs ? [outsideRow(variant, surroundings.folder)] : modelRows(variant, surroundings);
  const [{ tests }] = rows;
  if (tests.length > 0 && tests.every((test) => surroundings.tests.includes(test))) return rows;
  throw mistake(`it names the test sets ${listed(tests)}; choose from ${listed(surroundings.tests)}.`);
}
