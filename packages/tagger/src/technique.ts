import type { Files, Network, Technique } from '@honyaku/core-transformer';
import { learnTags } from './learn.js';
import { taggerSchema, type TaggerSettings } from './options.js';
import { TagSet } from './tag-set.js';

const FILE = 'tags.json';

const read = (files: Files) => TagSet.parse(new TextDecoder().decode(files[FILE]));
const filesOf = (tagSet: TagSet): Files => ({ [FILE]: new TextEncoder().encode(tagSet.serialize()) });

/** It imports only types from core, so this package loads no tensor library. */
export const tagger: Technique<TaggerSettings> = {
  name: 'tagger',
  package: '@honyaku/tagger',
  options: taggerSchema,
  learn: async (options, records, earlier) => filesOf(await learnTags(records, options, earlier && read(earlier))),
  create({ files }) {
    const tagSet = read(files);
    return {
      reservedTokens: tagSet.tokens,
      accepts: ['tags'],
      annotate({ prefixes }, { sentence, tokenizers, training }) {
        const tokens = tagSet.prefix(tagSet.resolve(sentence, training && tagSet.stored.assumed));
        // A model with two directions encodes either side.
        for (const side of ['source', 'target'] as const) {
          const ids = tokens.map((token) => tokenizers[side].reserved.get(token)!);
          prefixes[side] = [...ids, ...(prefixes[side] ?? [])];
        }
      },
    };
  },
};

const useIn = ({ techniques }: Network) => techniques.find(({ technique }) => technique.package === tagger.package);

/** Undefined for a model that was trained without tags. */
export function tagSetOf(network: Network): TagSet | undefined {
  const files = useIn(network)?.files;
  return files && read(files);
}

/** A network to save, whose tag set has other defaults. */
export function withTagSet(network: Network, tagSet: TagSet): Network {
  const changed = useIn(network);
  const techniques = network.techniques.map((use) => (use === changed ? { ...use, files: filesOf(tagSet) } : use));
  return { ...network, techniques };
}
