import { FIRST_JUMPS, JumpCounts, type Jumps } from './jumps.js';
import { Lexicon } from './lexicon.js';
import { LinkCounts } from './link-counts.js';
import { AlignmentModel, type Sides } from './model.js';
import { seedLinks } from './seed.js';
import type { Sentences } from './sentences.js';

/** Six weights need no more pairs than this. */
const PAIRS_FOR_JUMPS = 500;

function learnJumps(model: AlignmentModel, source: Sentences, target: Sentences): Sides<Jumps> {
  const ofSource = new JumpCounts(model.jumps?.source ?? FIRST_JUMPS);
  const ofTarget = new JumpCounts(model.jumps?.target ?? FIRST_JUMPS);
  for (let n = 0; n < source.count; n += Math.ceil(source.count / PAIRS_FOR_JUMPS)) {
    const partners = model.partners(source.at(n), target.at(n));
    ofSource.add(partners.source, partners.target.length);
    ofTarget.add(partners.target, partners.source.length);
  }
  return { source: ofSource.improved(), target: ofTarget.improved() };
}

/** Expectation maximisation of both directions at once. The first pass ignores word order. */
export function trainModel(source: Sentences, target: Sentences, iterations: number): AlignmentModel {
  const frequencies = { source: source.frequencies(), target: target.frequencies() };
  const modelOf = (links: LinkCounts, jumps?: Sides<Jumps>) =>
    new AlignmentModel(new Lexicon(links, source.vocabulary.size, target.vocabulary.size), frequencies, jumps);

  let model = modelOf(seedLinks(source, target));
  for (let iteration = 0; iteration < iterations; iteration++) {
    const links = new LinkCounts();
    for (let n = 0; n < source.count; n++) model.countLinks(source.at(n), target.at(n), links);
    model = modelOf(links, learnJumps(model, source, target));
  }
  return model;
}
