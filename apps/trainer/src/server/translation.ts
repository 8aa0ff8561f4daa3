import { proseOf, ProtectingTranslator } from '@honyaku/core-transformer';
import type { Translation, TranslationRequest } from '@honyaku/corpus';
import { detect, type Detection } from './detect.js';
import { refusal } from './refusal.js';
import type { TranslateRequest } from './request.js';
import { translatorFor, type Reranking } from './reranking.js';
import { codesOf, routeBetween, routesOf, servedCode, type Route } from './routes.js';

interface Answer {
  text: string;
  alternatives: string[];
  warnings: string[];
}

/** One language for all the texts. Of those that share a script, only one may have a model for the target. */
function detectSource({ q, format }: TranslateRequest, routes: Route[], target: string): Detection {
  const found = detect(
    [q]
      .flat()
      .map((text) => proseOf(text, format))
      .join('\n'),
    codesOf(routes),
  );
  const best = found.filter(({ confidence }) => confidence === found[0].confidence);
  const served = best.filter(({ language }) =>
    routes.some((route) => route.source === language && route.target === target),
  );
  // Text with no letters is in any language.
  if (served.length === 1 || (served.length > 0 && best[0].confidence === 0)) return served[0];
  if (best.length === 1) return best[0];
  throw refusal('The language cannot be told from the script of the text; give "source".');
}

function checkConditions(
  { alternatives = 0, tags = {}, document, context = [] }: TranslateRequest,
  route: Route,
): void {
  if (alternatives > route.alternatives)
    throw refusal(`Invalid request: alternatives parameter must be <= ${route.alternatives}`);
  if (!route.readsContext && (document || context.length > 0))
    throw refusal(`${route.model} reads no context from ${route.source}; leave "document" and "context" out.`);
  if (route.tagSet) route.tagSet.resolve({ tags });
  else if (Object.keys(tags).length > 0) throw refusal(`${route.model} was not trained with tags; leave "tags" out.`);
}

/** Line breaks, and the space around each line, are kept out of the translation and put back. */
function linesOf(text: string, isHtml: boolean) {
  return (isHtml ? [text] : text.split('\n')).map((line) => {
    const start = line.length - line.trimStart().length;
    const source = line.trim();
    return { source, before: line.slice(0, start), after: line.slice(start + source.length) };
  });
}

function answerOf(lines: ReturnType<typeof linesOf>, translations: Translation[], alternatives: number): Answer {
  const lists = translations.map((best) => [best, ...(best.alternatives ?? [])]);
  const textAt = (rank: number) =>
    lines.map(({ before, after }, i) => before + (lists[i][rank] ?? lists[i].at(-1)).text + after).join('\n');
  const [text, ...others] = new Set(Array.from({ length: alternatives + 1 }, (_, rank) => textAt(rank)));
  return { text, alternatives: others, warnings: [...new Set(translations.flatMap(({ warnings = [] }) => warnings))] };
}

async function translateTexts(request: TranslateRequest, route: Route, server: Reranking, signal: AbortSignal) {
  checkConditions(request, route);
  const { q, format, tags, context, document, rerank, alternatives = 0 } = request;
  const translator = new ProtectingTranslator(translatorFor(route, request, server), { format });
  const texts = [q].flat().map((text) => linesOf(text, format === 'html'));
  const inDocuments = route.readsContext && !rerank && document !== false;
  const requests = texts.flatMap((lines, index) =>
    lines.map(({ source }, line): TranslationRequest => {
      const isFirst = line === 0 && (index === 0 || !document);
      const id = inDocuments ? `${document ? 0 : index}` : undefined;
      return { source, tags, direction: route.direction, document: id, context: isFirst ? context : undefined };
    }),
  );
  const translations = await translator.translate(requests, { signal });
  let next = 0;
  return texts.map((lines) => answerOf(lines, translations.slice(next, (next += lines.length)), alternatives));
}

/** The body of the answer to `/translate`. Each value is a list if `q` is. */
export async function translate(request: TranslateRequest, server: Reranking, signal: AbortSignal) {
  const { q, alternatives } = request;
  const routes = routesOf(server.routes, request.model);
  const given = request.source === 'auto' ? undefined : servedCode(routes, request.source);
  const target = servedCode(routes, request.target);
  const detected = given === undefined ? detectSource(request, routes, target) : undefined;
  const source = given ?? detected!.language;
  const isTranslated = source === target && !routes.some((route) => route.source === source && route.target === target);
  const answers = isTranslated
    ? [q].flat().map((text): Answer => ({ text, alternatives: [], warnings: [] }))
    : await translateTexts(request, routeBetween(routes, source, target), server, signal);

  const each = <Value>(pick: (answer: Answer) => Value) => (Array.isArray(q) ? answers.map(pick) : pick(answers[0]));
  return {
    translatedText: each(({ text }) => text),
    ...(detected && { detectedLanguage: each(() => detected) }),
    ...(alternatives && { alternatives: each((answer) => answer.alternatives) }),
    ...(answers.some(({ warnings }) => warnings.length > 0) && { warnings: each(({ warnings }) => warnings) }),
  };
}
