import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'honyaku-reranker-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export const upper = (lines) => lines.map((line) => line.toUpperCase());
export const texts = (translations) => translations.map(({ text }) => text);
export const listOf = (source, ...given) => ({ source, candidates: given.map((text) => ({ text })) });

/** A local service. `answer` gives `[status, body, headers]`, or nothing to translate into capitals. */
export async function serve(answer = () => undefined) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ path: request.url, ...body });
    const [status, reply, headers] = (await answer(body, requests.length)) ?? [200, { translatedText: upper(body.q) }];
    response.writeHead(status, headers).end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
