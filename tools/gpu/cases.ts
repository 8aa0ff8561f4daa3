import contextNmt from '@honyaku/context-nmt';
import type { Technique } from '@honyaku/core-transformer';
import dualRecon from '@honyaku/dual-recon';
import tagger from '@honyaku/tagger';

export const techniques: Technique[] = [tagger, contextNmt, dualRecon];

/** Between them these use every op that a technique adds. Each is the `techniques` section of a configuration. */
export const cases: Record<string, Record<string, object>> = {
  plain: {},
  tags: { tagger: { facets: ['politeness'] } },
  context: { 'context-nmt': { mode: 'reference' } },
  dual: { 'dual-recon': {} },
};
