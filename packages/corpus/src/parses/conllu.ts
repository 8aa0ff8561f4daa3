import { nameOf, streamLines, type TextInput } from '@honyaku/common/lines';
import { malformed } from '../formats/record.js';
import type { ParsedWord } from '../types.js';

const COLUMNS = 'ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC'.split(' ');
/** Far above any sentence, so that a file which is not CoNLL-U cannot fill the memory. */
const MAX_WORDS = 100_000;

/** One sentence of a CoNLL-U file. */
export interface ConlluSentence {
  /** Of its first word, counting from 1. */
  line: number;
  forms: string[];
  /** The index of each word's head, -1 for a root, and null where the file gives none. */
  heads: (number | null)[];
  /** By its first word, each token that stands for several, as German `zum` does for `zu dem`. */
  multiwords?: Map<number, { form: string; words: number }>;
}

/** Where the three columns that we read lie. CoNLL-U Plus names its own. */
function placesIn(names: string[]) {
  const [id, form, head] = ['ID', 'FORM', 'HEAD'].map((name) => names.indexOf(name));
  return { id, form, head, usable: Math.min(id, form, head) >= 0 };
}

/** The sentences of a CoNLL-U or CoNLL-X file, in groups as they arrive. Empty nodes are passed over. */
export async function* streamConllu(input: TextInput): AsyncGenerator<ConlluSentence[]> {
  const name = nameOf(input);
  let places = placesIn(COLUMNS);
  let [line, done] = [0, [] as ConlluSentence[]];
  let open: ConlluSentence | undefined;
  const close = () => {
    if (open?.forms.length) done.push(open);
    open = undefined;
  };

  function readComment(text: string): void {
    const names = /^#\s*global\.columns\s*=(.*)/i.exec(text)?.[1];
    if (names !== undefined) places = placesIn(names.trim().toUpperCase().split(/\s+/));
    if (!places.usable) throw malformed(name, line, 'the columns lack ID, FORM or HEAD; give dependency parses');
  }

  function readWord(text: string): void {
    // An editor may have turned the tabs into spaces. With tabs, a word may hold a space.
    const cells = text.includes('\t') ? text.split('\t') : text.trim().split(/ +/);
    const [id, form, head] = [cells[places.id]?.trim(), cells[places.form], cells[places.head]?.trim()];
    const [, first, mark, last] = /^(\d+)(?:([-.])(\d+))?$/.exec(id ?? '') ?? [];
    if (mark === '.') return;
    if (!first || form === undefined || !(mark || /^(\d+|_)$/.test(head ?? ''))) {
      throw malformed(name, line, 'this is not a word with its ID, FORM and HEAD; give CoNLL-U, with tabs');
    }
    // Files that were joined may lack the blank line between them.
    if (first === '1' && open?.forms.length) close();
    open ??= { line, forms: [], heads: [] };
    const index = open.forms.length;
    if (Number(first) !== index + 1) {
      throw malformed(name, line, `word ${index + 1} was due, not ${first}; number each sentence's words from 1`);
    }
    if (index === MAX_WORDS) throw malformed(name, line, 'a sentence has over 100,000 words; parse shorter ones');
    if (mark) return void (open.multiwords ??= new Map()).set(index, { form, words: Number(last) - index });
    open.forms.push(form);
    open.heads.push(head === '_' ? null : Number(head) - 1);
  }

  for await (const lines of streamLines(input)) {
    for (const text of lines) {
      line++;
      const trimmed = text.trim();
      if (trimmed === '') close();
      else if (trimmed.startsWith('#')) readComment(trimmed);
      else readWord(text);
    }
    yield done;
    done = [];
  }
  close();
  yield done;
}

const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

/** One sentence of a CoNLL-U file, with the blank line that ends it. Every relation is `dep` or `root`. */
export function formatConllu(id: string | number, text: string, words: readonly ParsedWord[]): string {
  const rows = words.map(({ start, end, head }, index) => {
    const arc = head === null ? ['_', '_'] : [head + 1, head < 0 ? 'root' : 'dep'];
    const space = words[index + 1]?.start === end ? 'SpaceAfter=No' : '_';
    return [index + 1, oneLine(text.slice(start, end)), '_', '_', '_', '_', ...arc, '_', space].join('\t');
  });
  return [`# sent_id = ${id}`, `# text = ${oneLine(text)}`, ...rows, '', ''].join('\n');
}
