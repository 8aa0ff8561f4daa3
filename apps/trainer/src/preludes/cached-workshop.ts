import { mkdir } from 'node:fs/promises';
import { inGroups, onFile, repeatable } from '@honyaku/common';
import { ModelTranslator, searchSchema, StepCache } from '@honyaku/core-transformer';
import type { SearchOptions, TrainingData } from '@honyaku/core-transformer';
import type { TranslationRequest } from '@honyaku/corpus';
import { hashModel, hashRecords, hashShortlist } from '../experiment/work/content.js';
import type { Materials } from '../experiment/work/materials.js';
import { hashesOf, modelInputs } from '../experiment/work/model-key.js';
import { Interrupted } from '../experiment/work/step.js';
import { recordOf, startMeter, type Trained } from '../experiment/work/trained.js';
import { loadModelWith, techniquesIn, withBuiltIns } from '../plugins.js';
import { runTraining } from '../run-training.js';
import type { Options } from './prelude.js';
import { flatMapped, type Many } from './records.js';
import type { KeptModel, Workshop } from './workshop.js';

/** Translations are saved in parts of this many, so a kill loses one part at most. */
const PART = 2048;

type Tools = Pick<Materials, 'techniques' | 'settled'> & { hashes: Pick<Materials['hashes'], 'plugins'> };

/** The workshop that does the work, and keeps it in a step cache. */
export class CachedWorkshop implements Workshop {
  readonly standsIn = false;
  hasWorked = false;

  constructor(
    private readonly cache: StepCache,
    private readonly tools: Tools,
  ) {}

  async train(label: string, data: TrainingData, options: Options): Promise<KeptModel> {
    const { settled, hashes } = this.tools;
    const names = [...Object.keys(options.techniques ?? {}), ...(await techniquesIn(options.from))];
    const own = this.tools.techniques.filter(({ name }) => names.includes(name));
    const techniques = await withBuiltIns(own, names);
    const content = { ...(await hashesOf(data, options.from)), plugins: own.length > 0 ? hashes.plugins : [] };
    const step = this.cache.kept<Trained>('model', { inputs: modelInputs(options, content), needs: [] });
    if (!step.result()) {
      await this.begin(`Training ${label}`, step.folder);
      await step.run(async (out) => {
        const context = { ...(await settled()), techniques, startedAt: performance.now() };
        const spent = startMeter(out);
        const { stopped, steps, seconds } = await runTraining(data, { ...options, out }, context);
        if (stopped === 'interrupted') throw new Interrupted();
        return recordOf(out, { techniques, settled }, spent(steps, seconds));
      });
    }
    return { folder: step.folder, hash: step.result()!.hash };
  }

  async keep<Result>(kind: string, message: string, inputs: () => Promise<unknown>, make: () => Promise<Result>) {
    const step = this.cache.kept<Result>(kind, await inputs());
    if (step.result() === undefined) await this.begin(message, step.folder).then(() => step.run(make));
    return step.result();
  }

  async take(folder: string): Promise<KeptModel> {
    return { folder, hash: await hashModel(folder) };
  }

  async translate<Item>(
    label: string,
    model: KeptModel,
    items: Many<Item>,
    requestFor: (item: Item) => TranslationRequest,
    search: SearchOptions = {},
  ): Promise<AsyncIterable<[Item, string]>> {
    const requests = flatMapped(items, requestFor);
    const settings = { ...searchSchema.parse(search), shortlist: await hashShortlist(search.shortlist) };
    const inputs = { model: model.hash, requests: await hashRecords(requests), search: settings };
    const step = this.cache.kept('translated-corpus', inputs);
    const partAt = (place: number) => new StepCache(step.folder).kept<string[]>('part', place);
    let translator: ModelTranslator | undefined;
    try {
      let [place, sentences] = [0, 0];
      for await (const group of inGroups(requests, PART)) {
        const part = partAt(place++);
        sentences += group.length;
        if (part.result()) continue;
        if (!translator) await this.begin(`Translating ${label}`, step.folder);
        const ready = (translator ??= await this.translatorOf(model, search));
        await part.run(async () => (await ready.translate(group)).map(({ text }) => text));
        console.error(`Translated ${sentences.toLocaleString('en')} sentences`);
      }
    } finally {
      await translator?.dispose();
    }
    return repeatable(async function* () {
      let place = 0;
      for await (const group of inGroups(items, PART)) {
        const texts = partAt(place++).result()!;
        yield* group.map((item, index): [Item, string] => [item, texts[index]]);
      }
    });
  }

  private async translatorOf({ folder }: KeptModel, search: SearchOptions): Promise<ModelTranslator> {
    const model = await loadModelWith(folder, this.tools.techniques);
    return new ModelTranslator(model, search, await this.tools.settled());
  }

  private async begin(work: string, folder: string): Promise<void> {
    this.hasWorked = true;
    console.error(`${work}, in ${folder}`);
    // It comes from a corpus that may be private, and the cache may be shared.
    await onFile('write', folder, async () => {
      await mkdir(this.cache.folder, { recursive: true });
      await mkdir(folder, { recursive: true, mode: 0o700 });
    });
  }
}
