import { deepStrictEqual } from 'node:assert';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { repository } from './workspaces.js';

const SOURCE = '猫に目がない。';
/** By the language that a line comes back from, or else by the line. The service takes the idiom literally. */
const REPLIES: Record<string, string> = {
  ...{ ko: '猫が大好きだ。', zh: '猫がとても好きだ。', de: '私は猫が大好きです。', fr: SOURCE },
  [SOURCE]: 'The cat has no eyes.',
  '猫が大好きだ。': 'I love cats.',
  '猫がとても好きだ。': 'I really like cats.',
  '私は猫が大好きです。': 'I love cats.',
};

/** Runs examples/rerank in a folder that has `paraphrase` and `reranker` alone, against a local service. */
export async function checkRerankExample(app: string): Promise<void> {
  const installed = [...readdirSync(join(app, 'node_modules')), ...readdirSync(join(app, 'node_modules/@honyaku'))];
  deepStrictEqual(
    installed.filter((name) => /^(trainer|engine|core-transformer|@tensorflow|onnxruntime.*)$/.test(name)),
    [],
  );
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      const { q, source } = body as { q: string[]; source: string };
      response.end(JSON.stringify({ translatedText: q.map((line) => REPLIES[source] ?? REPLIES[line]) }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const script = join(app, 'round-trip.mjs');
  copyFileSync(join(repository, 'examples/rerank/round-trip.js'), script);
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { stdout } = await promisify(execFile)(process.execPath, [script, url, SOURCE]).finally(() => server.close());
  deepStrictEqual(stdout, 'I love cats.\t猫が大好きだ。\n');
}
