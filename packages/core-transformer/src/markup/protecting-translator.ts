import type { Translation, TranslationRequest, Translator } from '@honyaku/corpus';
import { LANGUAGE } from '../search/long-lines.js';
import type { Requests } from '../search/translator.js';
import { total } from '../total.js';
import { blocksOf } from './blocks.js';
import { textOf } from './inline.js';
import { layOut } from './layout.js';
import { protectedSpans } from './tokens.js';

export type TextFormat = 'text' | 'html';

type Groups = AsyncIterable<Requests> | Iterable<Requests>;
type Layout = ReturnType<typeof layOut>;

interface Call {
  signal?: AbortSignal;
}

interface Inner {
  translate(requests: Requests, call?: Call): Promise<Translation[]>;
  stream?(groups: Groups): AsyncIterable<Translation[]>;
}

/** A request with nothing to protect has no layout. */
interface Job {
  request: TranslationRequest;
  layout?: Layout;
  /** A multilingual model's `>>jpn<< `, which every sentence of the request needs. */
  language: string;
}

/** What there is to translate in a text, without its markup, addresses and placeholders. */
export const proseOf = (source: string, format: TextFormat = 'text') =>
  blocksOf(source, format === 'html')
    .flatMap((block) => (typeof block === 'string' ? [] : [textOf(block)]))
    .join('\n');

/** In a document, the sentence before takes over from the request's own context. */
const firstRequests = ({ request, layout, language }: Job): TranslationRequest[] =>
  layout?.sentences.map(({ wording }, i) => ({
    ...request,
    source: language + wording!,
    ...(i > 0 && request.document !== undefined && { context: undefined }),
  })) ?? [request];

/** The translation of a given rank joins its sentences' of that rank, or their last if they have fewer. */
function assemble({ sentences, write }: Layout): Translation {
  const results = new Map(sentences.map((sentence) => [sentence, sentence.results()]));
  const lists = [...results.values()];
  const ranks = lists.reduce((most, { length }) => Math.max(most, length), 1);
  const all = Array.from({ length: ranks }, (_, rank) => {
    const pick = <Item>(list: Item[]) => list[Math.min(rank, list.length - 1)];
    const scores = lists.flatMap((list) => pick(list).score ?? []);
    const text = write((sentence) => pick(results.get(sentence)!).text);
    return { text, ...(scores.length === lists.length && { score: total(scores) / (scores.length || 1) }) };
  });
  const [best, ...alternatives] = all.filter(({ text }, i) => all.findIndex((other) => other.text === text) === i);
  const warnings = [...new Set(lists.flatMap(([{ warnings }]) => warnings))];
  return { ...best, ...(ranks > 1 && { alternatives }), ...(warnings.length > 0 && { warnings }) };
}

/**
 * Wraps any translator, so that each address, placeholder and tag of a source is in its translation exactly once, and
 * tags nest as they did. Text that has none is passed on untouched.
 */
export class ProtectingTranslator implements Translator {
  private readonly isHtml: boolean;

  constructor(
    private readonly inner: Inner,
    { format = 'text' }: { format?: TextFormat } = {},
  ) {
    this.isHtml = format === 'html';
  }

  async translate(requests: Requests, call?: Call): Promise<Translation[]> {
    const jobs = this.jobsFor(requests);
    return this.finish(jobs, await this.inner.translate(jobs.flatMap(firstRequests), call), call);
  }

  /** Translates each group as it comes. Documents run on into later groups if the inner translator has a `stream`. */
  async *stream(groups: Groups): AsyncGenerator<Translation[]> {
    if (!this.inner.stream) {
      for await (const requests of groups) yield this.translate(requests);
      return;
    }
    const begun: Job[][] = [];
    async function* firsts(jobsFor: (requests: Requests) => Job[]) {
      for await (const requests of groups) {
        begun.push(jobsFor(requests));
        yield begun.at(-1)!.flatMap(firstRequests);
      }
    }
    for await (const translations of this.inner.stream(firsts(this.jobsFor.bind(this))))
      yield this.finish(begun.shift()!, translations);
  }

  private jobsFor(requests: Requests): Job[] {
    return requests.map((given) => {
      const request = typeof given === 'string' ? { source: given } : given;
      const isMarked = this.isHtml || protectedSpans(request.source).length > 0;
      if (!isMarked) return { request, language: '' };
      const [code = ''] = LANGUAGE.exec(request.source) ?? [];
      const source = code ? request.source.slice(code.length).trimStart() : request.source;
      return { request, layout: layOut(source, this.isHtml), language: code && `${code.trim()} ` };
    });
  }

  private async finish(jobs: Job[], firsts: Translation[], call?: Call): Promise<Translation[]> {
    let next = 0;
    const plain = jobs.map(({ layout }) => {
      for (const sentence of layout?.sentences ?? []) sentence.take(firsts[next++]);
      return layout ? undefined : firsts[next++];
    });
    // These are no further sentences of a document, so they are translated outside it.
    const marked = jobs.flatMap(({ request, layout, language }) => {
      const requestFor = (source: string) => ({ ...request, source: language + source, document: undefined });
      return (layout?.sentences ?? []).map((sentence) => ({ sentence, requestFor }));
    });
    let asks = marked.flatMap(({ sentence, requestFor }) =>
      sentence.phrases.map(([element, source]) => ({
        request: requestFor(source),
        take: (translation: Translation): void => void sentence.glosses.set(element, translation.text),
      })),
    );
    for (; ; asks = []) {
      for (const { sentence, requestFor } of marked) {
        const source = sentence.wording;
        if (source !== undefined) asks.push({ request: requestFor(source), take: (found) => sentence.take(found) });
      }
      if (asks.length === 0) return jobs.map(({ layout }, i) => plain[i] ?? assemble(layout!));
      const translations = await this.inner.translate(
        asks.map(({ request }) => request),
        call,
      );
      asks.forEach(({ take }, i) => take(translations[i]));
    }
  }
}
