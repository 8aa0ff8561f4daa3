import { FIRST_JUMPS, JumpCounts } from './jumps.js';
import { Lexicon } from './lexicon.js';
import { LinkCounts } from './link-counts.js';
import { AlignmentModel, type SideParameters } from './model.js';
import { seedLinks } from './seed.js';
import type { Sentences } from './sentences.js';
import { settings } from './settings.js';

/** Five weights need no more pairs than this. */
const PAIRS_FOR_JUMPS = 500;

function shares(counts: Float64Array): Float64Array {
  const total = counts.reduce((sum, count) => sum + count, 0);
  return counts.map((count) => count / total);
}

/** A link counts as far as both directions believe in it, which keeps a rare word from collecting its neighbours'. */
function countLinks(model: AlignmentModel, source: Int32Array, target: Int32Array, links: LinkCounts): void {
  const forward = model.forward.cells;
  const reverse = model.reverse.cells;
  const least = settings.leastCounted;
  for (let i = 0, cell = 0; i < source.length; i++) {
    for (let j = 0; j < target.length; j++, cell++) {
      const agreed = reverse[cell] * forward[j * source.length + i];
      if (agreed > least) links.add(source[i], target[j], agreed ** settings.countPower);
    }
  }
}

/** Expectation maximisation of both directions at once. */
export function trainModel(source: Sentences, target: Sentences, iterations: number): AlignmentModel {
  const lexiconOf = (links: LinkCounts) => new Lexicon(links, source.vocabulary.size, target.vocabulary.size);
  const occurrences = { source: source.frequencies(), target: target.frequencies() };
  const start = (counts: Float64Array) => ({
    frequencies: shares(counts),
    unlinked: shares(counts),
    jumps: FIRST_JUMPS,
  });
  let model = new AlignmentModel(
    lexiconOf(seedLinks(source, target)),
    start(occurrences.source),
    start(occurrences.target),
  );

  const stride = Math.ceil(source.count / PAIRS_FOR_JUMPS);
  for (let iteration = 0; iteration < iterations; iteration++) {
    const links = new LinkCounts();
    const jumps = { source: new JumpCounts(), target: new JumpCounts() };
    for (let n = 0; n < source.count; n++) {
      const sourceWords = source.at(n);
      const targetWords = target.at(n);
      model.infer(sourceWords, targetWords, n % stride === 0 ? jumps : undefined);
      countLinks(model, sourceWords, targetWords, links);
    }
    const lexicon = lexiconOf(links);
    const improve = (side: 'source' | 'target', linked: Float64Array): SideParameters => ({
      frequencies: model[side].frequencies,
      unlinked: settings.nullMode
        ? model[side].unlinked
        : shares(occurrences[side].map((count, word) => Math.max(count - linked[word], 0.01 * count))),
      jumps: jumps[side].improve(model[side].jumps),
    });
    model = new AlignmentModel(
      lexicon,
      improve('source', lexicon.sourceTotals),
      improve('target', lexicon.targetTotals),
    );
  }
  return model;
}
