import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { HonyakuError } from '@honyaku/common';
import { HUB_NAME, ModelScorer, ModelTranslator } from '@honyaku/core-transformer';
import type { Model, SearchExecution, SearchOptions, Technique } from '@honyaku/core-transformer';
import type { Scorer, Translator } from '@honyaku/corpus';
import type { PretrainedModel } from '@honyaku/pretrained';
import { settleExecution, type ExecutionSettings } from '../config/execution.js';
import { isFile } from '../experiment/work/content.js';
import { loadModelWith } from '../plugins.js';

interface Disposable {
  dispose(): Promise<void>;
}

/** A name such as `runs/model` is a path, perhaps a mistyped one, if `folder` has a `runs`. */
export const isOnHub = (name: string, folder = '.') =>
  HUB_NAME.test(name) && !existsSync(join(folder, name.split('/')[0]));

/** Whatever is neither a Transformers.js folder nor a hub name is ours, so that `loadModel` explains its faults. */
function isPretrained(name: string): boolean {
  const config = join(name, 'config.json');
  if (isFile(config)) return readFileSync(config, 'utf8').includes('"model_type"');
  return isOnHub(name);
}

/** Loads each model once, however many jobs it has, and frees all that it has opened. */
export class Shelf {
  private readonly loaded = new Map<string, Promise<Model | PretrainedModel>>();
  private readonly opened: Disposable[] = [];

  constructor(
    private readonly plugins: Technique[],
    private readonly execution: ExecutionSettings & Pick<SearchExecution, 'workers'>,
  ) {}

  keep<Thing extends Disposable>(thing: Thing): Thing {
    this.opened.push(thing);
    return thing;
  }

  /** Nothing for a pretrained model. */
  async networkOf(name: string): Promise<Model['network'] | undefined> {
    return isPretrained(name) ? undefined : ((await this.load(name)) as Model).network;
  }

  /** Several of our own make an ensemble. */
  async translator(names: string[], search: SearchOptions, languages?: string): Promise<Translator> {
    const models = await Promise.all(names.map((name) => this.load(name)));
    const own = models.filter((model) => 'network' in model);
    if (own.length === models.length)
      return this.keep(new ModelTranslator(own, search, await settleExecution(this.execution)));
    if (models.length > 1)
      throw new HonyakuError('option', 'A Transformers.js model cannot join an ensemble; give it alone.');
    const given = Object.entries({ ...search, languages }).filter(([, value]) => value !== undefined);
    return (models[0] as PretrainedModel).with(Object.fromEntries(given));
  }

  async scorer(name: string): Promise<Scorer> {
    const model = await this.load(name);
    return 'network' in model ? this.keep(new ModelScorer(model, await settleExecution(this.execution))) : model;
  }

  async dispose(): Promise<void> {
    for (const thing of this.opened.splice(0).reverse()) await thing.dispose();
  }

  private load(name: string): Promise<Model | PretrainedModel> {
    return this.loaded.getOrInsertComputed(resolve(name), () =>
      isPretrained(name) ? this.loadPretrained(name) : loadModelWith(name, this.plugins),
    );
  }

  private async loadPretrained(name: string): Promise<PretrainedModel> {
    const { device, threads } = await settleExecution(this.execution);
    if (device !== 'cpu' && device !== 'cuda') console.error(`${name} runs on the CPU, since it cannot use ${device}.`);
    const { loadPretrained } = await import('@honyaku/pretrained');
    return this.keep(await loadPretrained(name, { threads, device: device === 'cuda' ? device : 'cpu' }));
  }
}
