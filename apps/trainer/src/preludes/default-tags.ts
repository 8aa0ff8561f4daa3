import { join } from 'node:path';
import { corpusBleu, loadTokenizer, suitableTokenizer } from '@honyaku/bleu';
import { loadModel, saveModel, withDistinctDocuments, type Network } from '@honyaku/core-transformer';
import type { ParallelRecord } from '@honyaku/corpus';
import { agrees, describeTags, taggerSchema, tagSetOf, tagsOf, withTagSet } from '@honyaku/tagger';
import type { TaggerOptions, Tags, TagSet } from '@honyaku/tagger';
import { hashFile } from '../experiment/work/content.js';
import type { Task } from './prelude.js';
import type { Workshop } from './workshop.js';

/** Each costs a translation of the dev set. */
const MOST_TRIED = 32;

/** The values that all the records have. */
function sharedTags(records: readonly ParallelRecord[], facets: string[]): Tags {
  const each = records.filter(({ source }) => source.trim()).map((record) => tagsOf(record, facets));
  const isShared = ([facet, value]: [string, string]) => each.every((tags) => tags[facet] === value);
  return Object.fromEntries(Object.entries(each[0] ?? {}).filter(isShared));
}

/** What the options fix, then what the dev set has. The other facets complete a combination that training saw. */
export function presumedDefaults(tagSet: TagSet, options: TaggerOptions, dev: readonly ParallelRecord[] = []): Tags {
  const shared = Object.entries(sharedTags(dev, tagSet.names));
  const known = shared.filter(([facet, value]) => tagSet.resolve({ fields: { [facet]: value } })[facet] === value);
  const wanted = { ...Object.fromEntries(known), ...taggerSchema.parse(options).defaults };
  const { combinations, defaults } = tagSet.stored;
  return [defaults, ...combinations].find((tags) => agrees(tags, wanted)) ?? { ...defaults, ...wanted };
}

/** Scores as validation does: BLEU of a greedy search. */
async function devScorer(folder: string, network: Network, dev: readonly ParallelRecord[], workshop: Workshop) {
  // The rest of the folder changes with the defaults, which requests that give every tag never read.
  const model = { folder, hash: await hashFile(join(folder, 'model.safetensors')) };
  const references = dev.map(({ target }) => network.tokenizers.target.prepare(target));
  const tokenize = await loadTokenizer(suitableTokenizer(references, network.languages?.split('-')[1]));
  return async (tags: Tags): Promise<number> => {
    const label = `the dev set with ${describeTags(tags)}`;
    const requestFor = ({ source, document }: ParallelRecord) => ({ source, document, tags });
    const translated = await workshop.translate(label, model, withDistinctDocuments(dev), requestFor, { beam: 1 });
    const outputs = await Array.fromAsync(translated, ([, text]) => text);
    const { score } = corpusBleu(outputs, [references], { tokenize, onWarning: () => {} });
    console.error(`Dev BLEU ${score.toFixed(2)} with ${describeTags(tags)}`);
    return score;
  };
}

/** Stores a finished model's default tags. With `choose`, the facets that no option fixes are chosen on the dev set. */
export async function settleDefaults(folder: string, task: Task, choose: boolean, workshop: Workshop): Promise<void> {
  const { dev = [] } = task.data;
  const model = await loadModel(folder, { techniques: task.techniques });
  const { network } = model;
  const tagSet = tagSetOf(network)!;
  const { options } = network.techniques.find(({ technique }) => technique.name === 'tagger')!;
  const settings = taggerSchema.parse(options);
  const { combinations, defaults: stored } = tagSet.stored;
  let defaults = presumedDefaults(tagSet, settings, dev);
  if (choose) {
    const scoreOf = await devScorer(folder, network, dev, workshop);
    const others = combinations.filter((tags) => agrees(tags, settings.defaults) && !agrees(tags, defaults));
    let best = -Infinity;
    for (const tags of [defaults, ...others].slice(0, MOST_TRIED)) {
      const score = await scoreOf(tagSet.resolve({ tags }));
      if (score > best) [best, defaults] = [score, tags];
    }
  }
  if (!agrees(stored, defaults))
    await saveModel(folder, { ...model, network: withTagSet(network, tagSet.withDefaults(defaults)) });
  console.error(`Default tags: ${describeTags(tagSet.resolve({ tags: defaults }))}`);
}
