import type { ParallelRecord } from '@honyaku/corpus';

/** For a record whose source is new, and so has no parse. `targetWas` is the side that its target's text came from. */
export function withNewSource(record: ParallelRecord, targetWas: 'source' | 'target'): ParallelRecord {
  const { sourceTree, targetTree, ...fields } = record.fields ?? {};
  if (!sourceTree && !targetTree) return record;
  const kept = targetWas === 'source' ? sourceTree : targetTree;
  return { ...record, fields: kept ? { ...fields, targetTree: kept } : fields };
}
