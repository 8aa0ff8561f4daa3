import { existsSync } from 'node:fs';
import { bleu, signature } from '@honyaku/bleu';
import { searchSchema } from '@honyaku/core-transformer';
import { rerank, WAYS } from '@honyaku/reranker';
import { openParaphraser } from '../../../paraphrasers.js';
import { version } from '../../../version.js';
import { mapNames, type RerankSettings } from '../../file/rerank.js';
import { mistake, type ModelRow, type TranslatorRow } from '../../file/rows.js';
import type { TestSet } from '../../file/test-set.js';
import { hashJson, hashWhatever } from '../content.js';
import { once } from '../materials.js';
import type { Run } from '../plan.js';
import type { Steps } from '../step.js';
import { isIntact, type Translated } from '../translation.js';
import { weightsOf, writeChoices, type Gathered } from './choice.js';
import { openMeasuring, paraphrasePool, plainPool, scoringStep, type Keyed, type Scoring } from './pools.js';
import { translating, withShelf, type System } from './system.js';

const DEFAULT_PARAPHRASES = 10;

function scoringOf({ by, tune, forward, backward, scorer, lengthPenalty }: RerankSettings): Scoring {
  const ways = WAYS.filter((way) => tune === 'weights' || way in weightsOf(by));
  return { forward, backward, scorer, lengthPenalty, ways };
}

/** Lays out the steps from a system to its final translations. */
export class Reranking {
  readonly hashOf = once(hashWhatever);
  /** Rows that differ only in how they choose are tried once. */
  private readonly tried = new Set<string>();
  /** The paraphrasers that have work left, and have not been tried. */
  private readonly stillNeeded = new Set<string>();

  constructor(private readonly steps: Steps) {}

  async stepsOf(
    row: ModelRow | TranslatorRow,
    system: System,
    tests: TestSet[],
  ): Promise<Pick<Run, 'translations' | 'check'>> {
    const translations: Run['translations'] = new Map();
    for (const test of tests)
      translations.set(test, row.rerank ? await this.choiceStep(row.rerank, system, test) : system.plain(test));
    return { translations, check: (model) => this.check(row.rerank, system, tests, model) };
  }

  private async keyed<Settings>(settings: Settings): Promise<Keyed<Settings>> {
    const hashes = new Map<string, string>();
    mapNames(settings, (name) => hashes.set(name, name).get(name)!);
    for (const name of hashes.keys()) if (existsSync(name)) hashes.set(name, await this.hashOf(name));
    return { settings, key: mapNames(settings, (name) => hashes.get(name)!) };
  }

  private async gather(settings: RerankSettings, system: System, test: TestSet, count: number): Promise<Gathered> {
    const pools = [plainPool(system, test)];
    for (const one of settings.paraphrasers) {
      const pool = paraphrasePool(this.steps, system, test, await this.keyed(one), count);
      if (!pool.paraphrases.isDone) this.stillNeeded.add(JSON.stringify(one));
      pools.push(pool);
    }
    const scores: Gathered['scores'] = [];
    // Each way is a step of its own, so a new reverse model leaves the forward scores as they are.
    for (const way of scoringOf(settings).ways) {
      const { scorer = settings[way], lengthPenalty } = settings;
      const scoring = await this.keyed({ ways: [way], [way]: scorer, lengthPenalty });
      scores.push(...pools.map((pool) => scoringStep(this.steps, system, test, pool, scoring)));
    }
    return { test, pools, scores };
  }

  private async choiceStep(settings: RerankSettings, system: System, test: TestSet) {
    const { by, tune, margin, paraphrasers, paraphrases = DEFAULT_PARAPHRASES } = settings;
    if (paraphrasers.length === 0 && searchSchema.parse(system.search).nbest === 1)
      throw mistake('rerank: it has one candidate a sentence; give "paraphrasers", or decoding.nbest.');
    if (tune && !test.dev) throw mistake(`rerank.tune: the test set "${test.name}" has no "dev"; give it one.`);
    const own = await this.gather(settings, system, test, paraphrases);
    const dev = tune && (await this.gather(settings, system, test.dev!, paraphrases));
    const choosing = { by, tune, margin, paraphrases };
    const read = by === 'oracle' ? test : dev?.test;
    const references = read && [hashJson(read.references), signature(bleu(test.tokens), { references: 1 })];
    const gathered = dev ? [own, dev] : [own];
    const sources = gathered.map(({ test, pools }) => [hashJson(test.requests), pools[0].key]);
    return this.steps.add<Translated>({
      kind: 'choices',
      label: `rerank "${test.name}" for ${system.label}`,
      inputs: { version, ...choosing, references, sources },
      needs: [
        ...gathered.flatMap(({ pools, scores }) => [...pools.map(({ step }) => step), ...scores]),
        ...system.needs,
      ],
      isIntact,
      make: (folder) => writeChoices(folder, choosing, own, dev),
    });
  }

  /** An outside translator is opened and not called, since a dry run should cost nothing. */
  private async check(settings: RerankSettings | undefined, system: System, tests: TestSet[], standIn?: string) {
    const model = standIn ?? system.translator().model;
    const isNew = (...what: unknown[]) => this.tried.size < this.tried.add(JSON.stringify(what)).size;
    await withShelf(system, async (shelf) => {
      for (const languages of new Set(tests.map((test) => test.languages))) {
        if (!standIn && isNew(system.key, system.search, languages)) {
          const translate = await translating(system, shelf, system.search, languages);
          if (model) await translate([{ source: '.', direction: languages }]);
        }
        if (!settings || settings.by === 'oracle' || !isNew(model, scoringOf(settings), settings.by, languages))
          continue;
        const { options } = await openMeasuring(shelf, scoringOf(settings), model, languages);
        const sample = { source: '.', candidates: [{ text: '.', features: model ? { score: 0 } : undefined }] };
        await rerank([sample], { ...options, by: { weights: weightsOf(settings.by) } });
      }
      for (const one of settings?.paraphrasers ?? [])
        if (this.stillNeeded.delete(JSON.stringify(one))) shelf.keep(await openParaphraser(one, system.execution));
    });
  }
}
