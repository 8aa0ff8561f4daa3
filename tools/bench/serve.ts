import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { Agent, request, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { readLines } from '@honyaku/common/lines';
import { loadModel } from '@honyaku/core-transformer';
import { honyakuBin } from '../test-support.js';
import { tanakaFiles } from './corpora.js';
import { peakMegabytes } from './peak-memory.js';
import { isChosen, type Benchmark } from './table.js';
import { trainedFolder } from './translate-models.js';

const CLIENTS = 32;
const REQUESTS = 10_000;
const SPEED = `${CLIENTS} clients, a sentence in each request`;
const MEMORY = `memory over ${REQUESTS} requests`;

/** The time that the command needs for one line is taken off, since a server has started before its first request. */
function translateFile(model: string, lines: string[], folder: string) {
  const [starting, whole] = [lines.slice(0, 1), lines].map((some) => {
    const path = join(folder, 'input.txt');
    writeFileSync(path, some.join('\n'));
    const began = performance.now();
    const output = execFileSync(process.execPath, [honyakuBin, 'translate', model, '--input', path], {
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
      maxBuffer: 2 ** 30,
    });
    return { seconds: (performance.now() - began) / 1000, texts: output.split('\n').slice(0, -1) };
  });
  return { ...whole, seconds: whole.seconds - starting.seconds };
}

async function startServer(model: string) {
  const { languages } = (await loadModel(model)).network;
  const args = [honyakuBin, 'serve', model, '--port', '0', ...(languages ? [] : ['--languages', 'ja-en'])];
  const env = { ...process.env, HONYAKU_SERVER_KEYS: undefined };
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const said: string[] = [];
  for await (const line of createInterface(child.stderr)) {
    if (line.startsWith('Listening')) return { child, url: `${line.split(' ').at(-1)}/translate` };
    said.push(line);
  }
  throw new Error(said.join('\n'));
}

/** Each client sends its next sentence when it has its last one's answer. */
async function translateByServer(model: string, lines: string[]) {
  const { child, url } = await startServer(model);
  const options = {
    method: 'POST',
    agent: new Agent({ keepAlive: true }),
    headers: { 'content-type': 'application/json' },
  };
  const [texts, peaks]: [string[], number[]] = [[], []];
  const waiting = lines.entries();
  let answered = 0;
  async function client(): Promise<void> {
    for (const [index, q] of waiting) {
      const sent = request(url, options).end(JSON.stringify({ q, source: 'ja', target: 'en' }));
      const [response] = (await once(sent, 'response')) as [IncomingMessage];
      texts[index] = ((await json(response)) as { translatedText: string }).translatedText;
      if (++answered % (lines.length / 4) !== 0) continue;
      peaks.push(peakMegabytes(child));
    }
  }
  const began = performance.now();
  await Promise.all(Array.from({ length: CLIENTS }, client)).finally(() => child.kill());
  const seconds = (performance.now() - began) / 1000;
  await once(child, 'exit');
  return { texts, seconds, peaks };
}

/** Both commands run with their defaults, and the clients share the server's cores. */
export const benchmark: Benchmark = async function* (filter, folder) {
  const model = await trainedFolder();
  const lines = (await readLines(tanakaFiles('train', '.gz').source)).slice(0, REQUESTS);
  const { texts, seconds, peaks } = await translateByServer(model, lines);
  if (isChosen(SPEED, filter)) {
    const file = translateFile(model, lines, folder);
    const different = file.texts.findIndex((text, index) => text !== texts[index]);
    if (different >= 0) throw new Error(`The server translates line ${different + 1} otherwise.`);
    const speeds = { 'sentences/s': REQUESTS / seconds, "the file's": REQUESTS / file.seconds };
    yield { case: SPEED, peer: 'translating a file', ratio: file.seconds / seconds, ...speeds };
  }
  if (isChosen(MEMORY, filter)) {
    const figures = { 'peak MB by quarter': peaks.map(Math.round).join(', ') };
    yield { case: MEMORY, peer: 'its first quarter', ratio: peaks[0] / peaks[3], ...figures };
  }
};
