import { countLineFeeds, streamLines, streamText } from '@honyaku/common/lines';
import { malformed, MAX_RECORD, type OneFile } from './record.js';

/** The text of one record or conversation, and the line where it starts. */
export interface JsonText {
  line: number;
  text: string;
}

export async function* jsonLines({ file, encoding }: OneFile): AsyncGenerator<JsonText[]> {
  let line = 0;
  for await (const lines of streamLines(file, encoding)) {
    yield lines.map((text) => ({ line: ++line, text })).filter(({ text }) => text.trim());
  }
}

const [QUOTE, BACKSLASH, OPEN, CLOSE] = [...'"\\{}'].map((character) => character.charCodeAt(0));
const NOT_A_LIST = 'expected a list of objects, as in [{"source": "…", "target": "…"}]';

/** Finds where each object of a list starts and ends, so that a list of any length is parsed an object at a time. */
class ObjectScanner {
  line = 1;
  depth = 0;
  inList = false;
  /** The start of an object that has not ended yet. */
  private pending = '';
  private inString = false;
  private escaped = false;

  constructor(private readonly file: string) {}

  scan(piece: string): JsonText[] {
    const objects: JsonText[] = [];
    let start = 0;
    for (let at = 0; at < piece.length; at++) {
      const code = piece.charCodeAt(at);
      if (this.inString) {
        this.inString = this.escaped || code !== QUOTE;
        this.escaped = !this.escaped && code === BACKSLASH;
      } else if (code === OPEN) {
        if (this.depth++ === 0) start = at;
      } else if (this.depth === 0) this.passOver(piece[at]);
      else if (code === QUOTE) this.inString = true;
      else if (code === CLOSE && --this.depth === 0) {
        const text = this.pending + piece.slice(start, at + 1);
        objects.push({ line: this.line, text });
        this.line += countLineFeeds(text);
        this.pending = '';
      }
    }
    if (this.depth > 0) this.pending += piece.slice(start);
    if (this.pending.length <= MAX_RECORD) return objects;
    throw malformed(this.file, this.line, `this object passes 16 million characters; ${NOT_A_LIST}`);
  }

  private passOver(character: string): void {
    if (character === '\n') this.line++;
    else if (character === (this.inList ? ']' : '[')) this.inList = !this.inList;
    else if (!', \t\r'.includes(character)) throw malformed(this.file, this.line, NOT_A_LIST);
  }
}

/** The objects of a JSON list. Objects that follow each other with no list around them are read too. */
export async function* jsonObjects({ file, encoding }: OneFile): AsyncGenerator<JsonText[]> {
  const scanner = new ObjectScanner(file);
  for await (const piece of streamText(file, encoding)) yield scanner.scan(piece);
  if (scanner.depth > 0 || scanner.inList) {
    throw malformed(
      file,
      scanner.line,
      'what starts here never ends; close its quotes and brackets, or copy the file again',
    );
  }
}
