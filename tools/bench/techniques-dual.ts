import dualRecon, { type DualOptions } from '@honyaku/dual-recon';
import { corpora } from './corpora.js';
import { isChosen, type Benchmark } from './table.js';
import { BATCHES, race, ratios, training, translating, withTechnique, type Runner } from './techniques-runners.js';
import { prepareCase, stepOptions, type Case } from './train-case.js';

const STEPS: Record<string, DualOptions> = {
  'a separate reconstructor': { dual: false, from: 0 },
  'both directions': { reconstruction: 'none' },
  'both directions with reconstruction': { from: 0 },
};

/** The one that `train` uses by default. */
const muon = { ...stepOptions, optimizer: 'muon' } as const;

/** Races the chosen cases against the plain model, all in the same rounds. */
async function* against(plain: () => Runner | Promise<Runner>, cases: Record<string, typeof plain>, filter: string[]) {
  const chosen = Object.keys(cases).filter((name) => isChosen(name, filter));
  if (chosen.length === 0) return;
  const runners = [await plain()];
  for (const name of chosen) runners.push(await cases[name]());
  const [theirs, ...ours] = (await race(runners)).map((rounds) => rounds.map(({ seconds }) => seconds));
  for (const [index, name] of chosen.entries()) {
    const found = ratios(theirs, ours[index]);
    yield { case: name, ...found, 'times the cost': 1 / found.ratio };
  }
}

/** Steps and sentences a second on tanaka, as a share of those of the plain Japanese-English model. */
export const dualCases: Benchmark = async function* (filter) {
  const records = (await corpora.tanaka()).slice(0, 15_000);
  const turned = records.map(({ target }) => ({ source: target }));
  const back = turned.map((request) => ({ ...request, direction: 'target-source' }));
  let prepared: Case | undefined;
  const plain = () => (prepared ??= prepareCase(records, 'tiny', 4000, BATCHES));
  const dual = (options: DualOptions = {}) => withTechnique(plain(), { technique: dualRecon, options });

  const steps = Object.entries(STEPS).map(
    ([name, options]) => [`dual, training ${name}`, () => training(dual(options), muon)] as const,
  );
  yield* against(() => training(plain(), muon), Object.fromEntries(steps), filter);
  yield* against(
    () => translating(plain(), records),
    {
      'dual, translating forward': () => translating(dual(), records),
      'dual, translating with rescoring': () => translating(dual(), records, { rescoring: {} }),
    },
    filter,
  );
  yield* against(
    () => translating(plain(), turned),
    { 'dual, translating back': () => translating(dual(), back) },
    filter,
  );
};
