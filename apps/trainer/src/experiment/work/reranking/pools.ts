import { HonyakuError } from '@honyaku/common';
import { searchSchema, type SearchOptions, type Sentence } from '@honyaku/core-transformer';
import type { Hypothesis, Translation } from '@honyaku/corpus';
import { fromParaphrase, fromTranslation, measure } from '@honyaku/reranker';
import type { Candidate, CandidateList, Way } from '@honyaku/reranker';
import { tagSetOf, tagsOf } from '@honyaku/tagger';
import { openParaphraser, type ParaphraserSettings } from '../../../paraphrasers.js';
import { openScorers } from '../../../reranking/scorers.js';
import type { ScorerNames } from '../../../reranking/settings.js';
import type { Shelf } from '../../../reranking/shelf.js';
import { version } from '../../../version.js';
import type { TestSet } from '../../file/test-set.js';
import { hashJson } from '../content.js';
import type { Step, Steps } from '../step.js';
import { DETAILS } from '../translation.js';
import { readStage, writeStage, type Staged } from './stage.js';
import { searchKey, translating, withShelf, type System } from './system.js';

/** So that rows which take 5, 10 and 20 share the work. */
const LEAST_GENERATED = 20;

/** Candidates from one source, for each sentence of a test set. */
export interface Pool {
  step: Step<{ hash: string }>;
  /** Tells apart pools whose steps made the same best translations. */
  key?: unknown;
  read(): Promise<Candidate[][]>;
}

/** Settings, and the same with hashes in place of their files. */
export interface Keyed<Settings> {
  settings: Settings;
  key: unknown;
}

export function plainPool(system: System, test: TestSet): Pool {
  const step = system.plain(test);
  const read = async () => (await readStage<Translation>(step.folder, DETAILS)).map(fromTranslation);
  return { step, key: [system.key, searchKey(system, system.search)], read };
}

/** Only a paraphrase's best translation is taken, from a search as wide as the sentence's own. */
function bestOnly(search: SearchOptions): SearchOptions {
  return { ...search, nbest: 1, ...(!search.sampling && { beam: searchSchema.parse(search).rows }) };
}

export function paraphrasePool(
  steps: Steps,
  system: System,
  test: TestSet,
  paraphraser: Keyed<ParaphraserSettings>,
  wanted: number,
): Pool & { paraphrases: Step } {
  const { name, requests, languages } = test;
  const [count, sources] = [Math.max(wanted, LEAST_GENERATED), requests.map(({ source }) => source)];
  const paraphrases = steps.add<Staged>({
    kind: 'paraphrases',
    label: `paraphrase "${name}" for ${system.label}`,
    inputs: {
      version,
      paraphraser: paraphraser.key,
      count,
      sources: hashJson(sources),
      device: system.execution.device,
    },
    make: (folder) =>
      withShelf(system, async (shelf) => {
        const generator = shelf.keep(await openParaphraser(paraphraser.settings, system.execution));
        return writeStage(folder, sources, (group) => generator.paraphrase(group, count));
      }),
  });
  const search = bestOnly(system.search);
  // What is paid for by the line is not asked for more than the row takes.
  const taken = system.needs.length > 0 || system.translator().model ? count : wanted;
  const step = steps.add<Staged>({
    kind: 'candidates',
    label: `translate the paraphrases of "${name}" with ${system.label}`,
    inputs: { system: system.key, search: searchKey(system, search), requests: hashJson(requests), taken },
    needs: [paraphrases, ...system.needs],
    make: (folder) =>
      withShelf(system, async (shelf) => {
        const translate = await translating(system, shelf, search, languages, folder);
        const reworded = (await readStage<Hypothesis[]>(paraphrases.folder)).map((own, i) =>
          own.slice(0, taken).map(({ text }) => ({ ...requests[i], source: text })),
        );
        return writeStage(folder, reworded, async (group) => {
          const translations = (await translate(group.flat())).reverse();
          return group.map((own) => own.map(({ source }) => fromParaphrase(source, translations.pop()!)));
        });
      }),
  });
  return { step, paraphrases, read: () => readStage<Candidate[]>(step.folder) };
}

export interface Scoring extends ScorerNames {
  ways: readonly Way[];
  lengthPenalty?: number;
}

/** Gives the options of `measure`, and a function for the tags that the translating model would read in a request. */
export async function openMeasuring(
  shelf: Shelf,
  { ways, lengthPenalty, ...names }: Scoring,
  model?: string,
  languages?: string,
) {
  const network = model === undefined ? undefined : await shelf.networkOf(model);
  if (network?.plugins.some((plugin) => 'carry' in plugin)) {
    throw new HonyakuError(
      'option',
      'rerank: it takes each sentence on its own, and this model reads context; leave it out.',
    );
  }
  const facets = network && tagSetOf(network)?.names;
  const scorer = await openScorers(shelf, names, { ways, languages, translating: model });
  return {
    options: { scorer, languages, lengthPenalty },
    tagsIn: (request: Sentence) => facets && tagsOf(request, facets),
  };
}

/** The step that force-decodes all of a pool, and has a `CandidateList` for each sentence. */
export function scoringStep(
  steps: Steps,
  system: System,
  test: TestSet,
  pool: Pool,
  { settings, key }: Keyed<Scoring>,
) {
  const { name, requests, languages } = test;
  return steps.add<Staged>({
    kind: 'scores',
    label: `score the candidates of "${name}" ${settings.ways.join()} for ${system.label}`,
    inputs: { version, system: system.key, pool: pool.key, scoring: key, requests: hashJson(requests) },
    needs: [pool.step, ...system.needs],
    make: (folder) =>
      withShelf(system, async (shelf) => {
        const { options, tagsIn } = await openMeasuring(shelf, settings, system.translator().model, languages);
        const lists = (await pool.read()).map((own, i): CandidateList => ({
          source: requests[i].source,
          tags: tagsIn(requests[i]),
          candidates: own.map(({ text }) => ({ text })),
        }));
        return writeStage(folder, lists, (group) => measure(group, options, [...settings.ways]));
      }),
  });
}
