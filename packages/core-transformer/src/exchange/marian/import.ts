import { languagesSchema, type Lengths } from '../../model/config.js';
import { createNetwork } from '../../model/network.js';
import { countParameters } from '../../model/parameters.js';
import { parseOptions } from '../../parse-options.js';
import { saveModel } from '../../storage/model-folder.js';
import { checkSize, SIZE_LIMITS } from '../../storage/read-inside.js';
import { fillNewFolder } from '../new-folder.js';
import { openRepository, type HubOptions } from '../repository.js';
import { readMarianConfig } from './config.js';
import { readMarianTokenizers } from './tokenizers.js';
import { readMarianWeights } from './weights.js';

export interface ImportOptions extends HubOptions {
  /** Such as `ja-en`. The default is what the model's tokenizer says. */
  languages?: string;
  /** For a model with several target languages, the one to translate every line into, such as `fra`. */
  languageToken?: string;
}

export interface ImportResult {
  parameters: number;
  /** Those that a line may start with, such as `>>fra<<`. */
  languageTokens: string[];
}

/** OPUS-MT learned from single sentences, and tends to drop the rest of a line that has more. */
const SENTENCES: Lengths = { usual: 100, longest: 256, sentences: 1 };

async function convert(name: string, out: string, options: ImportOptions): Promise<ImportResult> {
  const repository = await openRepository(name, options);
  const { config, shape } = await readMarianConfig(repository);
  const { tokenizers, languages, languageTokens } = await readMarianTokenizers(
    repository,
    config,
    options.languageToken,
  );
  const sharedVocabulary = config.share_encoder_decoder_embeddings;
  const network = createNetwork({ shape, tokenizers, sharedVocabulary, languages: options.languages ?? languages });
  const parameters = countParameters(network.parameters);
  checkSize(`${name}, in float32,`, 4 * parameters, SIZE_LIMITS.weights);
  const weights = await readMarianWeights(repository, config, network);
  const lengths = { source: SENTENCES, target: SENTENCES };
  await saveModel(out, { network, weights, lengths });
  return { parameters, languageTokens };
}

/** Makes a model folder of a Marian model as Hugging Face transformers saves it: a folder, or a name on the hub. */
export async function importMarian(name: string, out: string, options: ImportOptions = {}): Promise<ImportResult> {
  parseOptions(languagesSchema.optional(), options.languages, () => 'languages');
  return fillNewFolder(out, (draft) => convert(name, draft, options));
}
