import { HonyakuError } from '@honyaku/common';
import { defineTechnique } from '@honyaku/core-transformer';
import { concatenation, SEPARATOR, twoEncoders } from './architectures.js';
import { countContexts } from './first-pass.js';
import { contextOf, historyAfter, historyBefore } from './history.js';
import { contextSchema } from './options.js';

export const contextNmt = defineTechnique({
  name: 'context-nmt',
  package: '@honyaku/context-nmt',
  options: contextSchema,

  // The context travels with each encoded pair, so there is nothing to store, and this only checks the data.
  async learn({ mode }, records) {
    const { contexts, untranslated } = await countContexts(records);
    if (contexts === 0) {
      const cure = 'give a corpus its "documents" file or a document column, with one id for consecutive sentences';
      throw new HonyakuError('input', `context-nmt: no training sentence follows another in a document; ${cure}.`);
    }
    if (mode !== 'reference' && untranslated > 0) {
      const cause = `"mode: ${mode}" needs a machine translation in fields.firstPass, and ${untranslated} records lack one`;
      throw new HonyakuError('input', `context-nmt: ${cause}; add them with withFirstPass, or use "mode: reference".`);
    }
    return {};
  },

  create({ options }) {
    const reader = options.architecture === 'two-encoder' ? twoEncoders(options) : concatenation(options);
    return {
      accepts: ['context'],
      reservedTokens: [SEPARATOR],
      architecture: (architecture) => reader.architecture?.(architecture),
      annotate(example, occasion) {
        const { input, sentence, tokenizers } = occasion;
        if (input === 'source') return reader.give(example, contextOf(options, occasion), tokenizers);
        if (!sentence.context?.length) return;
        throw new HonyakuError('input', `This model reads no context in ${sentence.direction}; leave "context" out.`);
      },
      carry: (carried, sentence, { text }) =>
        historyAfter(options, historyBefore(options, sentence, carried), sentence, text),
      carriesFrom: 'source',
    };
  },
});
