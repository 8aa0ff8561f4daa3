import { HonyakuError } from '@honyaku/common';
import { z } from 'zod';
import { check, languagesSchema } from '../check.js';
import { PassingFailure } from './attempts.js';
import { ManagedTranslator, type Backend, type CallOptions } from './managed.js';

export interface HttpOptions extends CallOptions {
  /** The service's codes for them, as in `ja-en`. Write `_` for a hyphen within a code: `zh_Hant-en`. */
  languages: string;
  apiKey?: string;
}

/** A service that wants a key is taken to charge. */
const PAID_CHARACTERS = 1_000_000;
const QUOTED_CHARACTERS = 200;

const replySchema = z.object({ translatedText: z.array(z.string()) });
const mayBeKey = ({ length }: string) => length >= 8;
const isPassing = (status: number) => status === 408 || status === 429 || status >= 500;

function endpointOf(address: string): URL {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new HonyakuError(
      'option',
      "The service's address must start with http:// or https://, and hold no password.",
    );
  }
  if (url.pathname === '/') url.pathname = '/translate';
  return url;
}

function secondsToWait(header: string | null): number {
  const seconds = /^\d+$/.test(header ?? '') ? Number(header) : (Date.parse(header ?? '') - Date.now()) / 1000;
  return seconds > 0 ? seconds : 0;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function cureFor(status: number): string {
  if (isPassing(status)) return 'try again later';
  if (status === 401 || status === 403) return 'check the key';
  return status < 400
    ? 'give the address that it has moved to'
    : 'check the address, the languages and the size of a batch';
}

/** A service with LibreTranslate's interface. An address with no path gets `/translate`. */
export function httpTranslator(address: string, { languages, apiKey, ...options }: HttpOptions): ManagedTranslator {
  const url = endpointOf(address);
  const pair = check(languagesSchema, languages, 'languages');
  const [source, target] = pair.split('-').map((code) => code.replaceAll('_', '-'));
  // Some services take a key in the path or the query, and some repeat it in their errors.
  const label = `The service at ${url.origin}`;
  const inQuery = [...url.searchParams.values()].filter(mayBeKey);
  // An error may repeat the address as it was sent, or decoded.
  const inAddress = `${url.pathname}${url.search}`
    .split(/[/?&=]/)
    .filter((part) => mayBeKey(part) && part !== 'translate');
  const secrets = [apiKey ?? '', ...inQuery, ...inAddress].filter(Boolean);
  const quote = (text: string) =>
    secrets
      .reduce((safe, secret) => safe.replaceAll(secret, '…'), text)
      .replace(/\p{Cc}+/gu, ' ')
      .slice(0, QUOTED_CHARACTERS);

  const send: Backend['send'] = async (requests, signal) => {
    const q = requests.map((request) => request.source);
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ q, source, target, format: 'text', api_key: apiKey || undefined }),
      // A redirect would take the key and the text to an address that the user never named.
      redirect: 'manual',
      signal,
    }).catch((error: Error & { cause?: NodeJS.ErrnoException }) => {
      const problem = quote(error.cause?.code ?? error.cause?.message ?? error.message);
      throw new PassingFailure(`${label} cannot be reached (${problem}); check the address, and that it is running.`);
    });
    const body = parseJson(await response.text());
    const { ok, status, headers } = response;
    const translations = replySchema.safeParse(body).data?.translatedText;
    if (ok && translations) return translations;
    if (ok) throw new HonyakuError('translator', `${label} gave no list "translatedText"; check the address.`);
    const reason = z.object({ error: z.string() }).safeParse(body).data?.error;
    const message = `${label} answered ${status}${reason ? ` (${quote(reason)})` : ''}; ${cureFor(status)}.`;
    throw isPassing(status)
      ? new PassingFailure(message, secondsToWait(headers.get('retry-after')))
      : new HonyakuError('translator', message);
  };
  const defaults = { batchLines: 32, batchCharacters: 2000, timeoutSeconds: 60, retries: 5 };
  const cap = (Boolean(apiKey) || inQuery.length > 0) && { maxCharacters: PAID_CHARACTERS };
  return new ManagedTranslator(
    { label, identity: ['http', url.href, pair], defaults: { ...defaults, ...cap }, send },
    options,
  );
}
