import type { ParallelRecord } from '../types.js';

/** Users' own ids often end in "#" and a number, so the mark is more than that. */
const GAP = '#gap';

/** The id that a document had before any gap parted it. */
export function wholeDocument(id: string): string {
  let end = id.length;
  const endsInNumber = (mark: number) => /^\d+$/.test(id.slice(mark + GAP.length, end));
  for (let mark; (mark = id.lastIndexOf(GAP, end - 1)) > 0 && endsInNumber(mark);) end = mark;
  return id.slice(0, end);
}

/**
 * Gives a function that keeps some records of each successive group. Where it drops one from inside a document, the
 * rest get a new id, `ID#gapPOSITION`, so that neighbours with the same id were always neighbours.
 */
export function keeping(
  isKept: (record: ParallelRecord, index: number) => boolean,
): (records: readonly ParallelRecord[]) => ParallelRecord[] {
  let position = 0;
  let lastKept: { position: number; given?: string; id?: string } = { position };
  return (records) => {
    const kept = [];
    for (const record of records) {
      if (!isKept(record, position++)) continue;
      const given = record.document;
      let id = given;
      if (given === lastKept.given && position === lastKept.position + 1) id = lastKept.id;
      else if (given !== undefined && (given === lastKept.given || given === lastKept.id)) id = given + GAP + position;
      lastKept = { position, given, id };
      kept.push(id === given ? record : { ...record, document: id });
    }
    return kept;
  };
}
