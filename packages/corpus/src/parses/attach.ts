import { HonyakuError } from '@honyaku/common';
import type { Groups } from '../formats/record.js';
import { isBlank } from '../is-blank.js';
import type { ParallelRecord } from '../types.js';
import { ParseMatcher } from './matcher.js';

/** Refuses what must be the wrong file, and words the faults of any other. */
function verdict({ path, counts: { read, faulty, parsed }, faults }: ParseMatcher, side: string, pairs: number) {
  if (read === 0) throw new HonyakuError('input', `${path} holds no parse; give CoNLL-U for the ${side} sentences.`);
  const share = `${faulty.toLocaleString('en')} of ${read.toLocaleString('en')} parses`;
  if (2 * faulty > read && 2 * parsed < pairs) {
    const cure = `give the parses of this corpus's ${side} sentences, in their order`;
    throw new HonyakuError('input', `${faults[0]}, and ${share} are of no use; ${cure}.`);
  }
  return faulty > 0 ? [...faults.map((fault) => `${fault}.`), `${path}: left out ${share}.`].join('\n') : undefined;
}

/** Gives a function that adds one side's parses to a pass over a whole corpus. Only the first pass warns. */
export function withParses(side: 'source' | 'target', path: string): (groups: Groups) => Groups {
  let warned = false;
  return async function* (groups) {
    const matcher = new ParseMatcher(path);
    let [pair, withText] = [0, 0];
    try {
      for await (const records of groups) {
        const parsed: ParallelRecord[] = [];
        for (const record of records) {
          while (matcher.wantsMore) await matcher.readMore();
          const tree = matcher.match(record[side], ++pair);
          if (!isBlank(record)) withText++;
          parsed.push(tree ? { ...record, fields: { ...record.fields, [`${side}Tree`]: tree } } : record);
        }
        yield parsed;
      }
      await matcher.finish();
    } finally {
      await matcher.close();
    }
    const warning = verdict(matcher, side, withText);
    if (warning && !warned) console.warn(warning);
    warned = true;
  };
}
