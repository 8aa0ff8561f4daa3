import contextNmt from '@honyaku/context-nmt';
import type { Technique } from '@honyaku/core-transformer';
import dualRecon from '@honyaku/dual-recon';
import syncSyntax from '@honyaku/syncsyntax';
import tagger from '@honyaku/tagger';

export const techniques: Technique[] = [tagger, contextNmt, syncSyntax, dualRecon];

/** Between them these use every op that a technique adds. Each is the `techniques` section of a configuration. */
export const cases: Record<string, Record<string, object>> = {
  plain: {},
  tags: { tagger: { facets: ['politeness'] } },
  context: { 'context-nmt': { mode: 'reference' } },
  synchronous: { syncsyntax: { method: 'synchronous' } },
  dual: { 'dual-recon': {} },
};
