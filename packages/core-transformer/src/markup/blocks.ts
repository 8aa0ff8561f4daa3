import type { Block, Inline } from './inline.js';
import { htmlTokens, textTokens, type Tag, type Token } from './tokens.js';

const names = (list: string) => new Set(list.split(/\s+/));

/** No sentence runs across these. Any other element, as in a browser, is part of its line. */
const BREAKS = names(`address article aside audio base blockquote body br button canvas caption center col colgroup dd
  details dialog dir div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html iframe
  legend li link main menu meta nav noembed noframes noscript object ol optgroup option p pre script search section select
  style summary table tbody td template textarea tfoot th thead title tr ul video xmp`);
/** The next one ends each of these, if its own end tag does not. */
const ENDED_BY_SIBLING = names('p li dt dd td th tr option');
/** Untranslated, and no word of the sentence either. */
const WORDLESS = names('svg rt rp');
/** Tags that are nested deeper stay where they are. */
const DEEPEST = 16;

const isTag = (token: Token): token is Tag => typeof token === 'object' && 'role' in token;

/**
 * The index after the element that opens at `start`, and whether its own end tag closed it. The end tag of an element
 * `around` it ends it too, and a stray one does not.
 */
function endOf(tokens: Token[], start: number, around: Map<string, number>): { end: number; closed: boolean } {
  const { name } = tokens[start] as Tag;
  const open = new Map<string, number>();
  for (let end = start + 1; end < tokens.length; end++) {
    const tag = tokens[end];
    if (!isTag(tag) || tag.role === 'empty') continue;
    const depth = open.get(tag.name) ?? 0;
    if (tag.role === 'close' && depth === 0) {
      if (tag.name === name) return { end: end + 1, closed: true };
      if (around.get(tag.name)) return { end, closed: false };
      continue;
    }
    if (tag.role === 'open' && tag.name === name && ENDED_BY_SIBLING.has(name) && open.size === 0)
      return { end, closed: false };
    if (tag.role === 'close' && depth === 1) open.delete(tag.name);
    else open.set(tag.name, depth + (tag.role === 'open' ? 1 : -1));
  }
  return { end: tokens.length, closed: false };
}

/**
 * Only tags that pair up within a run of text may move, and all others stay in their order, so the result is as well
 * formed as the source. In plain text a lone `<name>` is a placeholder.
 */
export function blocksOf(source: string, isHtml: boolean): Block[] {
  const tokens = isHtml ? htmlTokens(source) : textTokens(source);
  const blocks: Block[] = [];
  let run: Inline[] = [];
  const open: { tag: Tag; before: Inline[] }[] = [];
  function breakAt(markup: string): void {
    for (const { tag, before } of open.splice(0)) blocks.push(before, tag.raw);
    blocks.push(run, markup);
    run = [];
  }
  const everClosed = new Set(tokens.filter(isTag).flatMap(({ role, name }) => (role === 'close' ? [name] : [])));
  /** How many elements of each name have started and not ended. */
  const around = new Map<string, number>();

  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index];
    if (isTag(token) && !token.untranslated && token.role !== 'empty')
      around.set(token.name, Math.max(0, (around.get(token.name) ?? 0) + (token.role === 'open' ? 1 : -1)));
    if (!isTag(token)) run.push(token);
    else if (token.untranslated && token.role === 'open') {
      const { end, closed } = endOf(tokens, index, around);
      const parts = tokens.slice(index, end);
      const last = tokens[closed ? end - 1 : end] as Tag | undefined;
      const raw = source.slice(token.start, last && last.start + (closed ? last.raw.length : 0));
      if (!closed || parts.some((part) => isTag(part) && BREAKS.has(part.name))) breakAt(raw);
      else run.push(WORDLESS.has(token.name) ? { open: raw, close: '', children: [] } : { raw, kind: 'element' });
      index = end - 1;
    } else if (BREAKS.has(token.name)) breakAt(token.raw);
    else if (token.role === 'empty') run.push({ open: token.raw, close: '', children: [] });
    else if (!isHtml && !everClosed.has(token.name)) run.push({ raw: token.raw, kind: 'placeholder' });
    else if (token.role === 'open' && open.length < DEEPEST) {
      open.push({ tag: token, before: run });
      run = [];
    } else if (token.role === 'close' && open.at(-1)?.tag.name === token.name) {
      const { tag, before } = open.pop()!;
      before.push({ open: tag.raw, close: token.raw, children: run });
      run = before;
    } else breakAt(token.raw);
  }
  breakAt('');
  return blocks.filter(({ length }) => length > 0);
}
