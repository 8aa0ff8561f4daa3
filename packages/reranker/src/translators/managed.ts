import { HonyakuError } from '@honyaku/common';
import type { Translation, TranslationRequest } from '@honyaku/corpus';
import pLimit from 'p-limit';
import { z } from 'zod';
import { check, checkReply } from '../check.js';
import { until, withRetries } from './attempts.js';
import { keyOf, Memory } from './memory.js';

type Requests = readonly (string | TranslationRequest)[];

/** Any `Translator` is one, though it may not heed the signal. */
export interface CancellableTranslator {
  translate(requests: Requests, options?: { signal?: AbortSignal }): Promise<Translation[]>;
}

/** Every key is optional, so that each kind of translator can have defaults of its own. */
export const callSchema = z
  .strictObject({
    /** A folder in which translations are kept as they come. Without it they are kept in memory. */
    cache: z.string().min(1),
    batchLines: z.int().min(1).describe('The most lines in one call'),
    batchCharacters: z.int().min(1).describe('The most characters in one call. A longer line goes alone'),
    concurrency: z.int().min(1).max(64).describe('How many calls may be under way at once'),
    retries: z.int().min(0).max(20).describe('Further attempts at a call that failed'),
    backoffSeconds: z.number().min(0).max(120).describe('The first wait before a retry'),
    timeoutSeconds: z.number().positive().max(86_400).describe('For one attempt at one call'),
    maxCharacters: z.int().min(0).describe('The most that this translator may be sent, retries included'),
  })
  .partial();

export type CallOptions = z.input<typeof callSchema>;

const DEFAULTS = {
  batchLines: 512,
  batchCharacters: Infinity,
  concurrency: 1,
  retries: 3,
  backoffSeconds: 1,
  timeoutSeconds: 600,
  maxCharacters: Infinity,
};

export interface Backend {
  /** Starts its messages, and so holds no secret. */
  label: string;
  /** JSON of all that its translations depend on. Only its hash is kept. */
  identity: unknown;
  /** Whether it takes tags, a direction and context. */
  takesConditions?: boolean;
  defaults?: CallOptions;
  send(requests: TranslationRequest[], signal: AbortSignal): Promise<(string | Translation)[]>;
}

type Job = { key: string; request: TranslationRequest; characters: number };

const charactersIn = (jobs: Job[]) => jobs.reduce((sum, { characters }) => sum + characters, 0);

/** Batches, de-duplicates, caches, retries, times out and caps the calls to a translator. */
export class ManagedTranslator implements CancellableTranslator {
  /** How many characters it has been sent. */
  characters = 0;
  private readonly settings: typeof DEFAULTS & CallOptions;
  private readonly memory: Memory;
  /** Calls take turns, so that overlapping ones send no line twice. */
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly backend: Backend,
    options: CallOptions = {},
  ) {
    const given = Object.entries(check(callSchema, options, backend.label)).filter(([, value]) => value !== undefined);
    this.settings = { ...DEFAULTS, ...backend.defaults, ...Object.fromEntries(given) };
    this.memory = new Memory(options.cache, backend.identity);
  }

  /** How many translations it holds, and the file in which they are cached. */
  get kept(): { count: number; path?: string } {
    return { count: this.memory.known.size, path: this.memory.path };
  }

  async translate(requests: Requests, { signal }: { signal?: AbortSignal } = {}): Promise<Translation[]> {
    const jobs = requests.map((request) => this.jobOf(typeof request === 'string' ? { source: request } : request));
    await until(
      signal,
      this.inTurn(() => this.fetchMissing(jobs, signal)),
    );
    return jobs.map(({ key }) => this.memory.known.get(key) ?? { text: '' });
  }

  private jobOf(request: TranslationRequest): Job {
    const { label, takesConditions } = this.backend;
    const conditions = takesConditions
      ? (['document'] as const)
      : (['document', 'tags', 'direction', 'context'] as const);
    const refused = conditions.find((name) => Object.keys(request[name] ?? {}).length > 0);
    if (refused) throw new HonyakuError('input', `${label} takes no "${refused}"; leave it out.`);
    return { key: keyOf(request), request, characters: [...request.source].length };
  }

  private async fetchMissing(jobs: Job[], signal?: AbortSignal): Promise<void> {
    await this.memory.load();
    const wanted = jobs.filter(({ key, request }) => !this.memory.known.has(key) && request.source.trim());
    const missing = [...new Map(wanted.map((job) => [job.key, job])).values()];
    this.checkCap(charactersIn(missing));
    // After a failure no batch begins, and those under way are finished and kept.
    const failures: unknown[] = [];
    await pLimit(this.settings.concurrency).map(this.batchesOf(missing), async (batch) => {
      if (failures.length === 0) await this.fetch(batch, signal).catch((error) => failures.push(error));
    });
    if (failures.length > 0) throw failures[0];
  }

  private *batchesOf(jobs: Job[]): Generator<Job[]> {
    const { batchLines, batchCharacters } = this.settings;
    for (let start = 0, end = 0; start < jobs.length; start = end) {
      let size = jobs[end++].characters;
      while (end < jobs.length && end - start < batchLines && (size += jobs[end].characters) <= batchCharacters) end++;
      yield jobs.slice(start, end);
    }
  }

  private checkCap(more: number): void {
    const { maxCharacters } = this.settings;
    if (this.characters + more <= maxCharacters) return;
    const cause = `${this.backend.label} has been sent ${this.characters} characters, and ${more} more would pass its cap`;
    throw new HonyakuError('option', `${cause} of ${maxCharacters}; raise the cap, or ask for fewer paraphrases.`);
  }

  private fetch(batch: Job[], cancel?: AbortSignal): Promise<void> {
    const { label } = this.backend;
    const work = async (signal: AbortSignal) => {
      this.checkCap(charactersIn(batch));
      this.characters += charactersIn(batch);
      const reply = await this.backend.send(
        batch.map(({ request }) => request),
        signal,
      );
      const translations = checkReply(reply, batch.length, label).map((one) =>
        typeof one === 'string' ? { text: one } : one,
      );
      if (translations.some((one) => typeof one?.text !== 'string'))
        throw new HonyakuError(
          'translator',
          `${label} gave something other than text; it must give a string for each line.`,
        );
      await this.memory.add(batch.map(({ key }, i) => [key, translations[i]]));
    };
    return withRetries(work, label, this.settings, cancel);
  }
}
