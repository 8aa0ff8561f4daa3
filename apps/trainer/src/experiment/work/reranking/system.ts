import { searchSchema, type SearchOptions, type Technique } from '@honyaku/core-transformer';
import type { Translation, TranslationRequest } from '@honyaku/corpus';
import type { ExecutionSettings } from '../../../config/execution.js';
import { identifyPlugin, loadPlugins } from '../../../plugins.js';
import { cancellably } from '../../../reranking/rescue.js';
import type { TranslatorSettings } from '../../../reranking/settings.js';
import { Shelf } from '../../../reranking/shelf.js';
import { openTranslator } from '../../../reranking/translators.js';
import { version } from '../../../version.js';
import type { ModelRow, TranslatorRow } from '../../file/rows.js';
import type { TestSet } from '../../file/test-set.js';
import { hashJson, hashShortlist } from '../content.js';
import type { Step, Steps } from '../step.js';
import type { Training } from '../training.js';
import { isIntact, saveTranslations, translationStep, type Translated } from '../translation.js';

/** What translates for a row, whether the experiment trains it or not. */
export interface System {
  label: string;
  /** JSON of all that it depends on besides `needs` and the search. */
  key: unknown;
  needs: Step<{ hash: string }>[];
  /** Only once `needs` are done. */
  translator(): TranslatorSettings;
  search: SearchOptions;
  shortlistHash?: string;
  techniques: Technique[];
  execution: ExecutionSettings;
  /** Where a command runs. */
  cwd?: string;
  /** The step that translates a test set, with no reranking. */
  plain(test: TestSet): Step<Translated>;
}

export async function withShelf<Result>({ techniques, execution }: System, job: (shelf: Shelf) => Promise<Result>) {
  const shelf = new Shelf(techniques, execution);
  return job(shelf).finally(() => shelf.dispose());
}

export const searchKey = ({ shortlistHash }: System, search: SearchOptions) => ({
  ...searchSchema.parse(search),
  shortlist: shortlistHash,
});

/** Gives a function that translates a test set's requests. An outside translator keeps what it has done in `folder`. */
export async function translating(
  system: System,
  shelf: Shelf,
  search: SearchOptions,
  languages?: string,
  folder?: string,
) {
  const settings = system.translator();
  const { model } = settings;
  const calls = model === undefined ? { ...settings, cache: folder } : settings;
  const translator = await openTranslator(shelf, calls, { search, languages, cwd: system.cwd });
  const isOwn = model !== undefined && (await shelf.networkOf(model));
  return (requests: TranslationRequest[]): Promise<Translation[]> => {
    const given = isOwn ? requests : requests.map(({ source }) => source);
    return model ? translator.translate(given) : cancellably((signal) => translator.translate(given, { signal }));
  };
}

export function trainedSystem(steps: Steps, row: ModelRow, seed: number, training: Training): System {
  const { techniques, execution, hashes, shortlistHash } = training.materials;
  return {
    ...{ label: `"${row.name}", seed ${seed}`, search: row.search, shortlistHash, techniques, execution },
    key: { version, plugins: hashes.plugins, execution: { ...execution, threads: undefined } },
    needs: [training.step],
    translator: () => ({ model: training.step.folder }),
    plain: (test) => translationStep(steps, row, seed, training, test),
  };
}

export async function givenSystem(
  steps: Steps,
  row: TranslatorRow,
  folder: string,
  hashOf: (name: string) => Promise<string>,
) {
  const {
    translator,
    search,
    execution: { plugins, ...execution },
  } = row;
  const { model, command, url } = translator;
  const named = plugins.map((name) => ({ name, folder }));
  const identity = model ? await hashOf(model) : hashJson([command, url]);
  const system: System = {
    ...{ label: `"${row.name}"`, search, execution, needs: [], cwd: folder },
    key: model
      ? {
          version,
          identity,
          plugins: await Promise.all(named.map(identifyPlugin)),
          execution: { ...execution, threads: undefined },
        }
      : identity,
    shortlistHash: await hashShortlist(search.shortlist),
    techniques: await loadPlugins(named),
    translator: () => translator,
    plain: ({ name, requests, languages }) =>
      steps.add<Translated>({
        kind: 'translations',
        label: `translate "${name}" with ${system.label}`,
        inputs: { system: system.key, search: searchKey(system, search), requests: hashJson(requests) },
        isIntact,
        make: (out) =>
          withShelf(system, async (shelf) => {
            const began = performance.now();
            const translations = await (await translating(system, shelf, search, languages, out))(requests);
            return { seconds: (performance.now() - began) / 1000, ...(await saveTranslations(out, translations)) };
          }),
      }),
  };
  return system;
}
