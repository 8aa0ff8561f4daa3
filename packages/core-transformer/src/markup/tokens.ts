import { findVerbatim, type VerbatimSpan } from '@honyaku/common';
import { decodeHTML, decodeHTMLStrict, escapeText } from 'entities';
import { Tokenizer, TokenizerMode, type Token as HtmlToken } from 'parse5';
import type { Piece } from './inline.js';

export interface Tag {
  raw: string;
  /** Empty for a comment. */
  name: string;
  role: 'open' | 'close' | 'empty';
  /** Where it starts in the source. */
  start: number;
  untranslated?: boolean;
}

export type Token = string | Piece | Tag;

/** Corpora that Moses tokenised write their punctuation so, and their models translate it. */
const MOSES_ESCAPE = /^&(?:apos|quot|amp|lt|gt|#91|#93|#124);$/;
const VOID = new Set('area base br col embed hr img input link meta source track wbr'.split(' '));
/** No tag is recognised within these. */
const RAW_TEXT = new Set('script style xmp iframe noembed noframes textarea title'.split(' '));
const UNTRANSLATED = new Set('code kbd samp var pre svg math rt rp'.split(' '));

/** A reference to a letter, a mark or a space, as in `don&rsquo;t`, is part of the wording and no word of its own. */
const isSpelling = (raw: string) => MOSES_ESCAPE.test(raw) || /^[\p{L}\p{P}\p{Z}\p{Cf}]$/u.test(decodeHTMLStrict(raw));

export const protectedSpans = (text: string) =>
  findVerbatim(text).filter(({ start, end }) => !isSpelling(text.slice(start, end)));

/** The brackets of `<me@example.org>` belong to the address. */
const withBrackets = (text: string, span: VerbatimSpan) =>
  span.kind === 'url' && text[span.start - 1] === '<' && text[span.end] === '>'
    ? { ...span, start: span.start - 1, end: span.end + 1 }
    : span;

/** The text between the spans, and a piece for each. */
export function cutAt(text: string, spans: VerbatimSpan[]): (string | Piece)[] {
  const cut = spans.flatMap(({ kind, start, end }, i) => [
    text.slice(spans[i - 1]?.end ?? 0, start),
    { kind, raw: text.slice(start, end) },
  ]);
  return [...cut, text.slice(spans.at(-1)?.end ?? 0)].filter(Boolean);
}

export function textTokens(text: string): Token[] {
  let end = 0;
  const spans = protectedSpans(text).map((span) => withBrackets(text, span));
  return cutAt(text, spans).map((token) => {
    const start = end;
    end += (typeof token === 'string' ? token : token.raw).length;
    const match = typeof token === 'object' && token.kind !== 'url' && /^<(\/?)([\w:-]+)/.exec(token.raw);
    if (!match) return token;
    const name = match[2].toLowerCase();
    return {
      raw: token.raw,
      name,
      start,
      role: match[1] ? 'close' : token.raw.endsWith('/>') || VOID.has(name) ? 'empty' : 'open',
    };
  });
}

/** Pieces keep their bytes, and the text around them is decoded. */
function betweenTags(raw: string): Token[] {
  const blanked = raw.replace(/&(?!amp;)#?\w{1,32};/g, ({ length }) => ' '.repeat(length));
  const spans = protectedSpans(blanked).filter(({ start }) => raw[start] !== '<');
  return cutAt(raw, spans).flatMap((token) => {
    if (typeof token !== 'string') return [token];
    // Decoding can show further ones, such as a tag that the text speaks of.
    const text = decodeHTML(token);
    return cutAt(text, protectedSpans(text)).map((part) =>
      typeof part === 'string' ? part : { ...part, raw: escapeText(part.raw) },
    );
  });
}

const isUntranslated = ({ tagName, attrs }: HtmlToken.TagToken) =>
  UNTRANSLATED.has(tagName) ||
  (RAW_TEXT.has(tagName) && tagName !== 'title') ||
  attrs.some(
    ({ name, value }) =>
      (name === 'translate' && value.toLowerCase() === 'no') ||
      (name === 'class' && value.split(/\s/).includes('notranslate')),
  );

/** Tags as a browser finds them. No tree is built, which would add, drop and move the tags of a fragment. */
export function htmlTokens(html: string): Token[] {
  const groups: Token[][] = [];
  let read = 0;
  function add(
    location: Pick<HtmlToken.Location, 'startOffset' | 'endOffset'> | null,
    tag: Omit<Tag, 'raw' | 'start'>,
  ): void {
    const { startOffset: start, endOffset } = location!;
    groups.push(betweenTags(html.slice(read, start)), [{ ...tag, start, raw: html.slice(start, endOffset) }]);
    read = endOffset;
  }
  const passOver = () => {};
  const tokenizer: Tokenizer = new Tokenizer(
    { sourceCodeLocationInfo: true },
    {
      onStartTag(tag) {
        const { tagName: name, selfClosing, location } = tag;
        const role = VOID.has(name) || (selfClosing && !RAW_TEXT.has(name)) ? 'empty' : 'open';
        add(location, { name, role, untranslated: isUntranslated(tag) });
        if (RAW_TEXT.has(name)) tokenizer.state = TokenizerMode[name === 'script' ? 'SCRIPT_DATA' : 'RAWTEXT'];
      },
      onEndTag: ({ tagName, location }) => add(location, { name: tagName, role: 'close' }),
      onComment: ({ location }) => add(location, { name: '', role: 'empty' }),
      onDoctype: ({ location }) => add(location, { name: 'html', role: 'empty' }),
      onEof() {
        // A tag that the input ends within is kept as it is.
        const unfinished = html.slice(read).search(/<\/?[a-zA-Z]/);
        if (unfinished < 0) groups.push(betweenTags(html.slice(read)));
        else add({ startOffset: read + unfinished, endOffset: html.length }, { name: 'html', role: 'empty' });
      },
      onCharacter: passOver,
      onNullCharacter: passOver,
      onWhitespaceCharacter: passOver,
    },
  );
  tokenizer.write(html, true);
  return groups.flat();
}
