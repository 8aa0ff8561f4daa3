// The four training techniques in one model, from a configuration file.
import { cpSync, readFileSync } from 'node:fs';
import { loadModel, ModelTranslator, train } from '@honyaku/core-transformer';
import { formatConllu, generateDialogues } from '@honyaku/corpus';
import { ModelParser } from '@honyaku/syncsyntax';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { readTrainingConfig } from '../src/config/training-config.js';
import { openTask } from '../src/open-task.js';
import { loadPlugins } from '../src/plugins.js';
import { inFolder, write } from './support.js';

vi.spyOn(console, 'error').mockImplementation(() => {});
const execution = { threads: 1 };

const ALL = {
  tagger: { facets: ['politeness'] },
  'context-nmt': {},
  syncsyntax: { method: 'synchronous' },
  'dual-recon': { dual: true, reconstruction: 'shared' },
};

/** Writes a corpus with its parses. */
function corpusOf(name, records) {
  const lines = records.map(({ source, target, document, fields: { politeness } }) =>
    JSON.stringify({ source, target, document, politeness }),
  );
  const parsesOf = (side) =>
    write(
      `${name}.${side}.conllu`,
      records.map((each, i) => formatConllu(i, each[side], each.fields[`${side}Tree`])).join(''),
    );
  return {
    file: write(`${name}.jsonl`, lines.join('\n')),
    parses: { source: parsesOf('source'), target: parsesOf('target') },
  };
}

/** As `honyaku train` takes the file. It gives a function that trains into a folder, and loads the model. */
async function configured(name, settings) {
  const path = write(`${name}.yaml`, stringify({ out: name, cache: 'cache', languages: 'ja-en', ...settings }));
  const config = await readTrainingConfig(inFolder(path), {});
  const techniques = await loadPlugins([], { names: Object.keys(settings.techniques) });
  const { task } = await openTask(config, techniques, execution);
  return async (out, context) => {
    await train(task.data, { ...task.options, out }, { ...execution, techniques, ...context });
    return loadModel(out, { techniques });
  };
}

async function translate(model, requests, search) {
  const translator = new ModelTranslator(model, { beam: 1, ...search }, execution);
  return (await translator.translate(requests).finally(() => translator.dispose())).map(({ text }) => text);
}

describe('every subset trains, resumes exactly, loads and translates', () => {
  const records = generateDialogues({ dialogues: 8, seed: 1 });
  const data = { train: corpusOf('few', records), dev: corpusOf('one', records.slice(0, 1)) };
  // Reconstruction adds two passes to record, so it runs only where all four do.
  const [full, lighter] = [{ from: 0 }, { reconstruction: 'none' }].map((dual) => ({ ...ALL, 'dual-recon': dual }));
  const subsets = Array.from({ length: 15 }, (_, code) =>
    Object.fromEntries(Object.entries(code === 14 ? full : lighter).filter((_, place) => ((code + 1) >> place) & 1)),
  );
  const others = {
    ...ALL,
    'context-nmt': { architecture: 'concatenation' },
    syncsyntax: { method: 'distance' },
    'dual-recon': { reconstruction: 'separate', from: 0 },
  };
  const cases = [
    ...subsets.map((each) => [Object.keys(each).join(' + '), each]),
    ['all, in their other forms', others],
  ];

  test.each(cases)('%s', async (name, techniques) => {
    const trainInto = await configured(name, {
      data,
      techniques,
      model: { width: 8, heads: 2, feedForward: 8, encoderLayers: 1, decoderLayers: 1 },
      vocabulary: { size: 400 },
      training: {
        maxSteps: 9,
        validateEvery: 9,
        batchTokens: 64,
        optimizer: 'adamw',
        dropout: 0.1,
        checkpointSeconds: 0,
      },
    });
    const [whole, killed] = [inFolder(name), inFolder(`${name}, killed`)];
    // Both runs stop after step 3, which spares them the graphs of a validation. The test below has those.
    function watching(onEvent) {
      const stop = new AbortController();
      return { signal: stop.signal, onEvent: (event) => (onEvent(event), event.step === 3 && stop.abort()) };
    }
    await trainInto(
      whole,
      watching(({ step }) => step === 2 && cpSync(whole, killed, { recursive: true })),
    );
    const events = [];
    const model = await trainInto(
      killed,
      watching((event) => events.push(event)),
    );
    expect(events.find(({ type }) => type === 'start').step).toBe(1);
    expect(Object.values(events.find(({ type }) => type === 'step').losses).every((loss) => loss > 0)).toBe(true);
    const [one, other] = [whole, killed].map((folder) => readFileSync(`${folder}/model.safetensors`));
    expect(one.equals(other)).toBe(true);

    expect(model.network.techniques.map(({ technique }) => technique.name)).toEqual(Object.keys(techniques));
    const tags = techniques.tagger && { politeness: 'plain' };
    const requests = records.slice(0, 2).map(({ source, document }) => ({ source, document, tags }));
    expect(await translate(model, requests, { maxLength: 3 })).toEqual(Array(2).fill(expect.stringMatching(/\S/)));
  });
});

describe('one model with all four, on dialogues that it was not trained on', () => {
  const held = generateDialogues({ dialogues: 40, seed: 3 });
  const shareOf = (results) => results.filter(Boolean).length / results.length;
  let model;
  beforeAll(async () => {
    const trainInto = await configured('all', {
      data: {
        train: corpusOf('many', generateDialogues({ dialogues: 500, seed: 1 })),
        dev: corpusOf('dev', generateDialogues({ dialogues: 1, seed: 2 })),
      },
      techniques: { ...ALL, 'dual-recon': { ...ALL['dual-recon'], from: 0.9 } },
      preparation: { source: ['mecab'] },
      model: { width: 32, heads: 2, feedForward: 64, encoderLayers: 2, decoderLayers: 2 },
      vocabulary: { size: 700 },
      training: { maxSteps: 300, batchTokens: 256, learningRate: 0.02, dropout: 0, average: 1, validateEvery: 1000 },
    });
    model = await trainInto(inFolder('all'));
  });

  test('obeys a politeness tag into Japanese', async () => {
    const isPolite = (text) => /(ます|ました|ません|でした|ましょう)か?[。？]$/.test(text);
    const requests = held.map(({ target }, i) => ({
      source: target,
      direction: 'en-ja',
      tags: { politeness: i % 2 === 0 ? 'polite' : 'plain' },
    }));
    const texts = await translate(model, requests);
    const share = shareOf(texts.map((text, i) => isPolite(text) === (i % 2 === 0)));
    expect(share).toBeGreaterThan(0.95);
  });

  test('finds a dropped subject in the sentence before', async () => {
    const texts = await translate(
      model,
      held.map(({ source, document, fields }) => ({ source, document, tags: { politeness: fields.politeness } })),
    );
    const subjectOf = (text) => /\b(i|you|he|she|we|they)\b/i.exec(text)?.[0].toLowerCase();
    const hits = held.flatMap(({ fields }, i) =>
      fields.subjectDropped ? subjectOf(texts[i]) === fields.subject.toLowerCase() : [],
    );
    expect(shareOf(hits)).toBeGreaterThan(0.9);
  });

  test.each([
    ['ja-en', 'source'],
    ['en-ja', 'target'],
  ])('finds the gold arcs of what it reads in %s', async (direction, side) => {
    const parser = new ModelParser(model, { direction }, execution);
    const gold = held.map(({ fields }) => fields[`${side}Tree`]);
    const trees = await parser.parse(held.map((record, i) => ({ source: record[side], words: gold[i] })));
    await parser.dispose();
    const share = shareOf(gold.flatMap((words, i) => words.map(({ head }, word) => head === trees[i][word].head)));
    expect(share).toBeGreaterThan(0.9);
  });
});
