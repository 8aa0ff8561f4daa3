import { HonyakuError } from '@honyaku/common';
import { MAX_PARAPHRASES } from '@honyaku/reranker';
import { z } from 'zod';
import type { FlagValues } from '../cli/flags.js';
import { serveFlags } from '../cli/serve.js';
import { parseFlags } from '../config/parse-flags.js';
import { openParaphraser, paraphraserSchema } from '../paraphrasers.js';
import { createApp } from '../server/app.js';
import { listen } from '../server/listen.js';
import { openRoutes } from '../server/open-routes.js';
import { Queue } from '../server/queue.js';
import { oneAtATime } from '../server/reranking.js';
import { readFlags } from './translate-flags.js';

const origin = z
  .string()
  .regex(/^(?:\*|[a-z][a-z\d+.-]*:\/\/[^/\s]+\/?)$/i, 'give a scheme and a host, as in https://example.org, or *')
  .transform((text) => text.toLowerCase().replace(/\/$/, ''));

const commandSchema = z
  .strictObject({
    host: z.string().min(1).default('127.0.0.1'),
    port: z.int().min(0).max(65_535).default(5000),
    allowedHosts: z.array(z.hostname('give a name alone, as in mt.example.org').toLowerCase()).default([]),
    allowedOrigins: z.array(origin).default([]),
    maxCharacters: z.int().min(1).max(10_000_000).default(100_000),
    maxQueue: z.int().min(1).default(1_000_000),
    languages: z
      .string()
      .regex(/^\w+-\w+$/, 'give the source and target language codes, such as ja-en')
      .optional(),
    paraphrases: z.int().min(1).max(MAX_PARAPHRASES).optional(),
    paraphraser: paraphraserSchema.optional(),
  })
  .refine(({ paraphrases, paraphraser }) => paraphrases ?? !paraphraser, {
    path: ['paraphrases'],
    error: 'it is missing; say how many paraphrases a request may ask for',
  });

export async function serveCommand(models: string[], flags: FlagValues): Promise<void> {
  const settings = parseFlags(commandSchema, serveFlags, flags);
  const { host, port, paraphrases = 0 } = settings;
  const keys = parseKeys(process.env.HONYAKU_SERVER_KEYS);
  await using opened = new AsyncDisposableStack();
  const keep = <Thing extends { dispose(): Promise<void> }>(thing: Thing) => opened.adopt(thing, () => thing.dispose());

  const routes = await openRoutes(models, flags, { languages: settings.languages, keep });
  const { device, threads } = readFlags(flags, '.').execution;
  const generators = settings.paraphraser ?? paraphraserSchema.parse({});
  const paraphraser = paraphrases
    ? oneAtATime(keep(await openParaphraser(generators, { device, threads })))
    : undefined;
  const queue = new Queue(settings.maxQueue);
  const allowedHosts = [host.toLowerCase(), ...settings.allowedHosts];
  const app = createApp({ ...settings, allowedHosts, keys, routes, queue, paraphraser, paraphrases });

  const server = await listen(app, host, port);
  const stopped = nextSignal();
  for (const { model, source, target } of routes) console.error(`${model}: ${source} to ${target}`);
  if (!server.isLoopback && keys.length === 0)
    console.error('Whoever reaches this address can translate; set HONYAKU_SERVER_KEYS to ask for a key.');
  console.error(`Listening on ${server.url}`);
  await stopped;
  console.error(`Stopping. Requests to finish: ${queue.requests}.`);
  await server.close(queue.close());
}

function parseKeys(list?: string): string[] {
  if (list === undefined) return [];
  const keys = list
    .split(',')
    .map((key) => key.trim())
    .filter(Boolean);
  if (keys.length > 0) return keys;
  // An empty secret in a deployment must not open the server.
  throw new HonyakuError('option', 'HONYAKU_SERVER_KEYS is empty; give it a key, or unset it.');
}

/** A second signal then ends the process at once. */
function nextSignal(): Promise<void> {
  const signals = ['SIGTERM', 'SIGINT'];
  return new Promise((resolve) => {
    function stop(): void {
      for (const signal of signals) process.off(signal, stop);
      resolve();
    }
    for (const signal of signals) process.on(signal, stop);
  });
}
