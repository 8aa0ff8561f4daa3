import { dirname } from 'node:path';
import { StepCache } from '@honyaku/core-transformer';
import { CachedWorkshop } from '../../preludes/cached-workshop.js';
import type { Experiment } from '../file/read-experiment.js';
import type { ModelRow, OutsideRow, Row, TranslatorRow } from '../file/rows.js';
import { readTestSet, type TestSet } from '../file/test-set.js';
import { placeOfRow, placeOfTest, within } from '../within.js';
import { materialsOpener } from './materials.js';
import { Reranking } from './reranking/reranking.js';
import { givenSystem, trainedSystem } from './reranking/system.js';
import { Steps, type Step } from './step.js';
import { Training } from './training.js';
import { outputStep, type Translated } from './translation.js';

/** One seed of a model, or one set of an outside system's files. */
export interface Run {
  /** An outside system's runs are numbered from 1. */
  seed: number;
  training?: Training;
  translations: Map<TestSet, Step<Translated>>;
  /** Tries its translator, paraphrasers and scorers, given the folder of its model if it trains one. */
  check?: (model?: string) => Promise<void>;
}

export interface Plan {
  tests: TestSet[];
  steps: Step[];
  runs: Map<Row, Run[]>;
}

/** Reads every file that the experiment names, and lays out its steps. It writes nothing. */
export async function makePlan({ file, store, rows, tests: described }: Experiment): Promise<Plan> {
  const tests: TestSet[] = [];
  for (const test of described) tests.push(await within(placeOfTest(file, test.name), () => readTestSet(test)));
  const cache = new StepCache(store);
  const steps = new Steps(cache);
  const runs = new Map<Row, Run[]>();
  const openMaterials = materialsOpener(dirname(file));
  const reranking = new Reranking(steps);
  const testsOf = (row: Row) => tests.filter(({ name }) => row.tests.includes(name));

  function parentOf({ branch }: ModelRow, seed: number): Training['parent'] {
    if (!branch) return undefined;
    const training = runs.get(branch.row)!.find((run) => run.seed === seed)!.training!;
    return { training, model: branch.step === undefined ? training.step : training.branchPoint(branch.step) };
  }

  async function modelRuns(row: ModelRow): Promise<Run[]> {
    const materials = await openMaterials(row, row.branch && runs.get(row.branch.row)![0].training!.materials);
    const workshop = new CachedWorkshop(cache, materials);
    const found: Run[] = [];
    for (const seed of row.settings.seeds) {
      const training = new Training(steps, row, seed, materials, workshop, parentOf(row, seed));
      const system = trainedSystem(steps, row, seed, training);
      found.push({ seed, training, ...(await reranking.stepsOf(row, system, testsOf(row))) });
    }
    return found;
  }

  async function translatorRuns(row: TranslatorRow): Promise<Run[]> {
    const system = await givenSystem(steps, row, dirname(file), reranking.hashOf);
    return [{ seed: 1, ...(await reranking.stepsOf(row, system, testsOf(row))) }];
  }

  async function outsideRuns(row: OutsideRow): Promise<Run[]> {
    const found: Run[] = [];
    for (const test of testsOf(row)) {
      for (const [index, path] of row.outputs[test.name].entries()) {
        found[index] ??= { seed: index + 1, translations: new Map() };
        found[index].translations.set(test, await outputStep(steps, path, test));
      }
    }
    return found;
  }

  for (const row of rows) {
    runs.set(
      row,
      await within(placeOfRow(file, row.name), () =>
        'outputs' in row ? outsideRuns(row) : 'translator' in row ? translatorRuns(row) : modelRuns(row),
      ),
    );
  }
  return { tests, steps: steps.inOrder, runs };
}
