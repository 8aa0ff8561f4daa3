import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { learnBpe } from '@honyaku/subword';
import { expect, test } from 'vitest';
import { loadModel, saveModel } from '../src/index.js';
import { newPath, pluginOf, randomModel, records } from './support.js';

async function saved(model = randomModel()) {
  const folder = newPath();
  await saveModel(folder, model);
  return folder;
}

const otherTokenizer = learnBpe(
  records.slice(300).flatMap(({ source, target }) => [source, target]),
  { size: 700 },
);
const editConfig = (change) => (path) =>
  writeFileSync(path, JSON.stringify(change(JSON.parse(readFileSync(path, 'utf8')))));
const flipLastBit = (path) =>
  writeFileSync(
    path,
    readFileSync(path).map((byte, i, all) => (i === all.length - 1 ? byte ^ 1 : byte)),
  );

const linkOut = (path) => {
  const outside = newPath();
  renameSync(path, outside);
  symlinkSync(outside, path);
};
/** A header in which many tensors claim the same bytes. */
function overlapTensors(path) {
  const entry = { dtype: 'F32', shape: [256], data_offsets: [0, 1024] };
  const header = JSON.stringify({ a: entry, b: entry });
  writeFileSync(
    path,
    Buffer.concat([Buffer.from([header.length, 0, 0, 0, 0, 0, 0, 0]), Buffer.from(header), Buffer.alloc(1024)]),
  );
}

test('a saved model loads as it was', async () => {
  const model = randomModel({ norm: 'post', outputBias: true });
  const loaded = await loadModel(await saved(model));
  expect(loaded.weights).toEqual(model.weights);
  expect(loaded.network.shape).toEqual(model.network.shape);
});

test.each([
  ['config.json', rmSync, /has no config.json/],
  ['config.json', (path) => truncateSync(path, 20), /config.json is damaged.*not JSON/],
  ['config.json', editConfig(() => ({ formatVersion: 99 })), /format version 99.*upgrade/],
  ['config.json', editConfig(() => ({ model_type: 'marian' })), /damaged or not Honyaku's/],
  ['config.json', editConfig((config) => ({ ...config, shape: { ...config.shape, width: 32 } })), /does not fit/],
  [
    'config.json',
    editConfig((config) => ({ ...config, techniques: [{ name: 'a', options: {}, files: ['../x'] }] })),
    /a name may/,
  ],
  ['tokenizer.json', rmSync, /tokenizer.json: it does not exist/],
  ['tokenizer.json', (path) => truncateSync(path, 100), /tokenizer.json: /],
  ['tokenizer.json', (path) => writeFileSync(path, otherTokenizer.serialize()), /trained with another tokenizer/],
  ['model.safetensors', rmSync, /has no model.safetensors/],
  ['model.safetensors', (path) => truncateSync(path, 0), /is damaged/],
  ['model.safetensors', (path) => truncateSync(path, 9000), /is damaged/],
  ['model.safetensors', flipLastBit, /is damaged/],
  ['model.safetensors', overlapTensors, /is damaged/],
  ['model.safetensors', (path) => truncateSync(path, 2 ** 32), /over the limit of 2047 MB/],
  ['tokenizer.json', (path) => truncateSync(path, 2 ** 30), /over the limit of 64 MB/],
  ['tokenizer.json', (path) => (rmSync(path), execFileSync('mkfifo', [path])), /not a plain file/],
  ...['config.json', 'tokenizer.json', 'model.safetensors'].map((name) => [
    name,
    linkOut,
    /leads out of the model folder/,
  ]),
])('a fault in %s is named in one line (%#)', async (name, damage, message) => {
  const folder = await saved();
  damage(join(folder, name));
  const error = await loadModel(folder).catch((error) => error);
  expect(error).toMatchObject({ name: 'HonyakuError', message: expect.stringMatching(message) });
  expect(error.message).not.toContain('\n');
});

test("links work within the folder and to it, but a technique's files cannot lead out", async () => {
  const technique = pluginOf('mine', {});
  const model = randomModel({}, [technique]);
  model.network.techniques[0].files = { notes: Buffer.from('x') };
  const [folder, link] = [await saved(model), newPath()];
  symlinkSync(folder, link);
  renameSync(join(folder, 'model.safetensors'), join(folder, 'best'));
  symlinkSync('best', join(folder, 'model.safetensors'));
  expect((await loadModel(link, { techniques: [technique] })).weights).toEqual(model.weights);
  linkOut(join(folder, 'techniques'));
  await expect(loadModel(folder, { techniques: [technique] })).rejects.toThrow(/notes is a link that leads out/);
});

test('a model whose technique is not supplied names the package, and loads nothing itself', async () => {
  const technique = pluginOf('mine', {}, { package: 'honyaku-mine' });
  const folder = await saved(randomModel({}, [technique]));
  await expect(loadModel(folder)).rejects.toThrow(/add the package "honyaku-mine" with --plugin/);
  expect((await loadModel(folder, { techniques: [technique] })).network.plugins).toHaveLength(1);
});
