import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { refusal } from './refusal.js';
import type { TranslateRequest } from './request.js';

export type Texts = Pick<TranslateRequest, 'q' | 'context'>;

/** A form spends up to nine bytes on a character, and JSON six. */
const bytesFor = (characters: number) => 9 * characters + 65_536;
/** Even a very short line or request is work, so each counts in the queue for at least this many characters. */
const LEAST = { line: 20, request: 200 };
/** In HTML, each text that follows a tag may be translated on its own, as a line is. */
const TEXT_AFTER_TAG = /(?<=>)(?=\s*[^\s<])/;

const textsOf = ({ q, context = [] }: Texts) => [q, context.flatMap(({ source, target }) => [source, target])].flat();

/** What a request counts for in the queue. */
export function costOf(request: TranslateRequest): number {
  const lines = textsOf(request).flatMap((text) => text.split(request.format === 'html' ? TEXT_AFTER_TAG : '\n'));
  const characters = lines.reduce((sum, { length }) => sum + Math.max(length, LEAST.line), 0);
  return Math.max(characters * (1 + (request.paraphrases ?? 0)), LEAST.request);
}

const tooLarge = (size: number | string, limit: number) =>
  refusal(`Invalid request: request (${size}) exceeds text limit (${limit})`, 413);

export function checkSize(request: Texts, maxCharacters: number): void {
  const size = textsOf(request).reduce((sum, { length }) => sum + (length || 1), 0);
  if (size > maxCharacters) throw tooLarge(size, maxCharacters);
}

/** Refuses, without keeping it, a body that no text within the limit would need. */
export function bodyLimitFor(maxCharacters: number): MiddlewareHandler {
  const maxSize = bytesFor(maxCharacters);
  const limit = bodyLimit({
    maxSize,
    onError() {
      throw tooLarge(`over ${maxSize} bytes`, maxCharacters);
    },
  });
  // Hono's check makes a web stream of the body, which is slow, and needless if the length is stated.
  return (context, next) => (Number(context.req.header('content-length')) <= maxSize ? next() : limit(context, next));
}
