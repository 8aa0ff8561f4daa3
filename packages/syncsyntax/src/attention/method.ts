import { HonyakuError } from '@honyaku/common';
import type { Architecture, Example, LossTerm, Side } from '@honyaku/core-transformer';
import { add } from '@honyaku/engine';
import { SIDES } from '../sides.js';
import type { Method } from '../technique.js';
import { measureAttachment } from '../trees/attachment.js';
import { biaffineQueries, headParameters, headsOf, layerIndex, type HeadPair } from './heads.js';
import { dependencyLoss, headFeature, synchronyLoss } from './losses.js';
import type { AttentionSettings, SynchronousSettings } from './options.js';
import { countParses, parseOf } from './parses.js';
import { pieceHeads, piecesOfWords } from './pieces.js';

function countArcs({ features }: Example, language: Side): number {
  const heads = (features[headFeature(language)] ?? []) as (number | null)[];
  return heads.reduce((count: number, head) => count + Number(head !== null), 0);
}

/** With two directions a language is parsed twice, by the encoder of one and the decoder of the other. */
function dependencyTerm(language: Side, pairs: HeadPair[], weight: number): LossTerm {
  const heads = pairs.map(({ encoder, decoder }) => (encoder.language === language ? encoder : decoder));
  return {
    sum: (forward) => heads.map((head) => dependencyLoss(forward, head)).reduce((total, next) => add(total, next)),
    count: (example) => countArcs(example, language),
    weight,
  };
}

function synchronyTerm(pair: HeadPair, architecture: Architecture, settings: SynchronousSettings): LossTerm {
  const { stack, language } = pair.decoder;
  const usual = Math.max(1, architecture.stacks[stack].layers - 1);
  const crossLayer = layerIndex('crossLayer', settings.crossLayer ?? usual, stack, architecture);
  return {
    sum: (forward) => synchronyLoss(forward, pair, { ...settings, crossLayer }),
    count: ({ sequences }) => sequences[language].length + 1,
    weight: settings.synchronyWeight,
  };
}

/** Dependency-based self-attention, with or without the synchronous constraint. */
export const attentionMethod: Method<AttentionSettings> = {
  async learn(options, records, earlier) {
    const counts = await countParses(records);
    const taught = SIDES.filter((side) => options[`${side}Weight`] > 0);
    // A model that has learned to parse may be fine-tuned on text with no parses.
    if (earlier || taught.length === 0 || taught.some((side) => counts[side] > 0)) return {};
    const parsed = SIDES.find((side) => counts[side] > 0);
    if (parsed) {
      const cause = `it is 0, and only the ${parsed} has parses`;
      throw new HonyakuError(
        'option',
        `techniques.syncsyntax.${parsed}Weight: ${cause}; raise it, or parse the other side.`,
      );
    }
    const { method } = options;
    const cure = 'name CoNLL-U files under a corpus\'s "parses", or use "method: distance", which needs none';
    throw new HonyakuError('input', `syncsyntax: "method: ${method}" found no training pair with a parse; ${cure}.`);
  },

  create({ options, shape }) {
    // Later plug-ins may add directions to it, so it is read only once the network is whole.
    let architecture: Architecture;
    const headPairs = () => architecture.directions.map((each) => headsOf(architecture, each, options.layer));
    return {
      parameters: headParameters(shape),
      features: Object.fromEntries(SIDES.map((side) => [headFeature(side), { sequence: side, type: 'position' }])),
      annotatesForLosses: true,
      architecture: (given) => void (architecture = given),

      get losses() {
        const losses: Record<string, LossTerm> = {};
        const pairs = headPairs();
        for (const side of SIDES) {
          const weight = options[`${side}Weight`];
          if (weight > 0) losses[`${side}Dependency`] = dependencyTerm(side, pairs, weight);
        }
        for (const pair of pairs) {
          const name = pair.encoder.language === 'source' ? 'synchrony' : 'reverseSynchrony';
          if (options.method === 'synchronous') losses[name] = synchronyTerm(pair, architecture, options);
        }
        return losses;
      },

      annotate({ features }, { sentence, tokenizers, training }) {
        for (const side of training ? SIDES : []) {
          const words = parseOf(sentence, side);
          if (!words) continue;
          features[headFeature(side)] = pieceHeads(piecesOfWords(tokenizers[side], sentence[side]!, words), words);
        }
      },

      // The head belongs to its stack, so a pass that reconstructs through that stack runs it too.
      attentionQueries(queries, site) {
        const { encoder, decoder } = headPairs()[0];
        const head = [encoder, decoder].find(({ stack, layer }) => stack === site.pass.stack && layer === site.layer);
        return head && site.block === 'self' ? biaffineQueries(queries, site, head.language) : queries;
      },

      measure: (model, direction, dev, execution) =>
        measureAttachment(model, headsOf(architecture, direction, options.layer), dev, execution),
    };
  },
};
