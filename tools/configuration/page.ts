import { join } from 'node:path';
import { searchSchema, trainingSchema } from '@honyaku/core-transformer';
import { corpusSchema } from '@honyaku/corpus';
import { z } from 'zod';
import { backTranslationSchema, denoiseSchema } from '../../apps/trainer/src/config/back-translation-config.js';
import { dataSchema } from '../../apps/trainer/src/config/data-config.js';
import { configSchema } from '../../apps/trainer/src/config/training-config.js';
import { rerankSchema, rowTranslatorSchema } from '../../apps/trainer/src/experiment/file/rerank.js';
import { fileSchema, testFields, variantSchema } from '../../apps/trainer/src/experiment/file/schema.js';
import { paraphraserSchema } from '../../apps/trainer/src/paraphrasers.js';
import { firstPassSchema } from '../../apps/trainer/src/preludes/context-nmt.js';
import { taggingSchema } from '../../apps/trainer/src/preludes/tagger.js';
import { rareWordsSchema } from '../../apps/trainer/src/rare-words.js';
import { contextSchema } from '../../packages/context-nmt/src/options.js';
import { dualSchema } from '../../packages/dual-recon/src/options.js';
import { dependencySchema, synchronousSchema } from '../../packages/syncsyntax/src/attention/options.js';
import { distanceSchema } from '../../packages/syncsyntax/src/grammar/options.js';
import { formatted } from '../results/page.js';
import { repository } from '../test-support.js';
import { tableOf } from './table.js';

export const PAGE = join(repository, 'docs/configuration.md');

const keysOf = ({ shape }: { shape: object }) => Object.keys(shape);
const to = (title: string) => `[${title}](#${title.replaceAll(' ', '-')})`;
const [corpus, decoding, training] = ['a corpus', 'decoding', 'training'].map(to);

const trainingFile = () => `
## A training file

For [\`honyaku train\`](training.md).

${tableOf(configSchema, { links: { data: to('data'), training, techniques: to('techniques') } })}

### Training

Under \`training\`.

${tableOf(trainingSchema.shape.training)}

## Data

Under \`data\`.

${tableOf(dataSchema, { links: { train: corpus, dev: corpus, backTranslate: to('back-translation'), denoise: to('denoising'), rareWords: to('rare words') } })}

### A corpus

It needs \`source\` and \`target\`, or \`file\`. [Data](data.md) describes the formats.

${tableOf(corpusSchema, { links: { 'filter.exclude': `list: ${corpus}, with the keys up to \`languages\`` } })}

### Back-translation

Each entry of [\`data.backTranslate\`](tagger.md#back-translation) is ${corpus} whose targets are taken, so \`target\` alone
will do. Its \`name\` defaults to \`back-translated\`, it takes no \`weight\` or \`parses.source\`, and it adds these keys.

${tableOf(backTranslationSchema, { omit: keysOf(corpusSchema), links: { decoding } })}

### Denoising

Under \`data.denoise\`.

${tableOf(denoiseSchema, { links: { decoding } })}

### Rare words

Under [\`data.rareWords\`](rare-words.md).

${tableOf(rareWordsSchema)}

## Decoding

Under any \`decoding\`, and as the options of a [\`ModelTranslator\`](translating.md#from-code).

${tableOf(searchSchema)}
`;

const techniques = () => `
## Techniques

Under \`techniques\`. A name with \`{}\` switches a technique on with its defaults.

### tagger

See [tags](tagger.md).

${tableOf(taggingSchema)}

### context-nmt

See [context](context.md).

${tableOf(contextSchema)}

Under \`firstPass\`, for [the first pass](context.md#the-first-pass):

${tableOf(firstPassSchema, { links: { training, decoding } })}

### syncsyntax

With [\`method: dependency\`](syntax.md), or \`method: synchronous\`, which is the default:

${tableOf(dependencySchema, { omit: ['method'] })}

With \`method: synchronous\` alone:

${tableOf(synchronousSchema, { omit: keysOf(dependencySchema) })}

With [\`method: distance\`](syntax-grammar.md):

${tableOf(distanceSchema, { omit: ['method'] })}

### dual-recon

See [dual learning](dual.md).

${tableOf(dualSchema)}
`;

const experimentLinks = {
  tests: `map: ${to('a test set')}`,
  variants: `list: ${to('a variant')}`,
  decoding,
  translator: to('translator'),
  rerank: to('rerank'),
};

const experimentFile = () => `
## An experiment file

For [\`honyaku experiment\`](experiments.md). It has the keys of ${to('a training file')}, and these.

${tableOf(fileSchema, { omit: keysOf(configSchema).filter((key) => key !== 'out'), links: experimentLinks })}

### A test set

It is ${corpus} with these further keys. Its \`tokenize\` and \`lowercase\` replace those under \`scoring\`.

${tableOf(z.object(testFields), { omit: ['tokenize', 'lowercase'], links: { dev: corpus } })}

### A variant

It may also [change](experiments.md#variants) \`seeds\`, \`decoding\`, \`translator\`, \`rerank\` and any key of a training file but \`out\`.

${tableOf(variantSchema)}

### Translator

Under \`translator\`, with one of \`model\`, \`command\` and \`url\`. The limits' defaults depend on [its kind](reranking.md#outside-translators).

${tableOf(rowTranslatorSchema)}

### Rerank

Under [\`rerank\`](reranking.md#in-experiments).

${tableOf(rerankSchema, { links: { paraphrasers: `list: ${to('a paraphraser')}` } })}

### A paraphraser

Each [generator](paraphrase.md#generators) that has a key is used. With none, it is \`words\`.

${tableOf(paraphraserSchema)}
`;

const INTRODUCTION = `# Configuration

Every key of the YAML files. A dotted key is a path of sections: \`model.width\` is \`model: { width: … }\`. Paths start from the
file's folder, and an unknown key is refused. \`npm run configuration\` writes this page from the schemas that check the files.
`;

export const configurationPage = () =>
  formatted([INTRODUCTION, trainingFile(), techniques(), experimentFile()].join('\n'), PAGE);
