// Greedy translation with what `honyaku export` wrote: node translate.js FOLDER SENTENCE...
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseTokenizer } from '@honyaku/subword';
import { InferenceSession, Tensor } from 'onnxruntime-node';

const MAX_TOKENS = 200;

const [folder, ...sentences] = process.argv.slice(2);
const read = (name) => readFileSync(join(folder, name), 'utf8');
const { source, target } = JSON.parse(read('settings.json'));
const sourceTokenizer = parseTokenizer(read('source-tokenizer.json'));
const targetTokenizer = parseTokenizer(read('target-tokenizer.json'));
const encoder = await InferenceSession.create(join(folder, 'encoder.onnx'));
const decoder = await InferenceSession.create(join(folder, 'decoder.onnx'));

/** The output `output:NAME` is the next step's input `NAME`. */
async function run(session, inputs) {
  const outputs = Object.entries(await session.run(inputs));
  return Object.fromEntries(outputs.map(([name, value]) => [name.replace('output:', ''), value]));
}

function likeliest({ data, dims: [, size] }, sentence) {
  const row = data.subarray(sentence * size, (sentence + 1) * size);
  for (const id of target.bannedIds) row[id] = -Infinity;
  return row.reduce((best, value, id) => (value > row[best] ? id : best), 0);
}

const rows = sentences.map((sentence) => [...sourceTokenizer.encode(sentence), source.endId]);
const length = Math.max(...rows.map((row) => row.length));
const padded = rows.flatMap((row) => [...row, ...Array(length - row.length).fill(source.padId)]);
const state = await run(encoder, { ids: new Tensor('int32', padded, [rows.length, length]) });

const paths = rows.map(() => [target.startId]);
const isDone = (path) => path.includes(target.endId, 1) || path.length > MAX_TOKENS;
while (!paths.every(isDone)) {
  const ids = new Tensor(
    'int32',
    paths.map((path) => path.at(-1)),
    [paths.length],
  );
  const { logProbabilities, ...past } = await run(decoder, { ids, ...state });
  Object.assign(state, past);
  paths.forEach((path, i) => isDone(path) || path.push(likeliest(logProbabilities, i)));
}
for (const path of paths) console.log(targetTokenizer.decode(path.slice(1)).trim());
