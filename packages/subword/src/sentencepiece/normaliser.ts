import { damaged } from '../damaged.js';
import { Rewritten } from '../rewritten.js';
import { unitsOf, utf8Length } from '../words.js';
import { SPACE_MARK, type Segmentation } from './model.js';

/** No rule that SentencePiece ships comes near this, and it bounds the work on each character. */
const MAX_RULE_BYTES = 256;

// A unit of a Darts double array holds the byte that leads to it, whether a key ends there, and where its children are.
const labelOf = (unit: number) => unit & 0x800000ff;
const endsKey = (unit: number) => (unit & 0x100) !== 0;
const childrenOf = (unit: number) => (unit >>> 10) << ((unit & 0x200) >>> 6);

/** Rewrites text by a SentencePiece model's own rules, which are near to NFKC in most models. */
export class Normaliser {
  /** A trie over the UTF-8 of what is replaced. Its values are offsets in `replacements`. */
  private readonly trie = new Int32Array(1);
  /** Each ends with a zero byte. */
  private readonly replacements = Buffer.alloc(0);
  /** Longest first. */
  private readonly symbols: string[];

  constructor(private readonly model: Segmentation) {
    this.symbols = model.symbols.toSorted((a, b) => b.length - a.length);
    const rules = Buffer.from(model.rules, 'base64');
    if (rules.length === 0) return;
    const end = rules.length < 4 ? Infinity : 4 + rules.readUInt32LE();
    if (end > rules.length || end % 4 !== 0) throw damaged('its rules of normalisation are cut short');
    this.trie = new Int32Array(new Uint8Array(rules.subarray(4, end)).buffer);
    this.replacements = rules.subarray(end);
  }

  /** The longest rule that applies at a byte: where it ends, and what it gives. */
  private match(bytes: Buffer, from: number): [end: number, replacement: string] | undefined {
    const { trie, replacements } = this;
    let [node, end, value] = [childrenOf(trie[0]), 0, 0];
    for (let at = from; at < bytes.length && at - from < MAX_RULE_BYTES && bytes[at] !== 0; at++) {
      const unit = trie[(node ^= bytes[at])];
      if (labelOf(unit) !== bytes[at]) break;
      node ^= childrenOf(unit);
      if (endsKey(unit)) [end, value] = [at + 1, trie[node] & 0x7fffffff];
    }
    if (end === 0) return undefined;
    const rest = replacements.subarray(value, value + MAX_RULE_BYTES);
    return [end, rest.toString('utf8', 0, rest.indexOf(0))];
  }

  /** Normalises the text from the offset `from` on. Spaces become ▁. */
  normalise(text: string, from: number): Rewritten {
    const { addsSpace, squeezesSpaces } = this.model;
    const normal = new Rewritten(text);
    const bytes = Buffer.from(text.slice(from));
    let afterSpace = squeezesSpaces;
    for (let [at, byte] = [from, 0]; at < text.length;) {
      const symbol = this.symbols.find((symbol) => text.startsWith(symbol, at));
      const rule = symbol ? ([byte + Buffer.byteLength(symbol), symbol] as const) : this.match(bytes, byte);
      const start = at;
      do {
        const code = text.codePointAt(at)!;
        at += unitsOf(code);
        byte += utf8Length(code);
      } while (rule && byte < rule[0]);
      let part = rule ? rule[1] : text.slice(start, at);
      if (afterSpace) part = part.replace(/^ +/, '');
      if (part === '') continue;
      if (addsSpace && normal.text === '') normal.append(SPACE_MARK, start, start);
      normal.append(part.includes(' ') ? part.replaceAll(' ', SPACE_MARK) : part, start, at);
      afterSpace = squeezesSpaces && part.endsWith(' ');
    }
    let end = normal.text.length;
    while (squeezesSpaces && normal.text[end - 1] === SPACE_MARK) end--;
    normal.text = normal.text.slice(0, end);
    return normal;
  }
}
