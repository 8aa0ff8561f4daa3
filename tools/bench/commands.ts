import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateDialogues, type ParallelRecord } from '@honyaku/corpus';
import { askOracle, honyakuBin, mbert } from '../test-support.js';
import { writeParallel } from './corpora.js';
import { timedRun } from './data-run.js';
import { growth, reworded, samplePairs, SIZES } from './sizes.js';
import { isChosen, type Benchmark } from './table.js';

const STEPS = 5;
/** An untrained model would stop at any length. */
const OUTPUT = '--min-length 20 --max-length 20';
const PAIR = '--source all.ja --target all.en';
const TRAINING = `--languages ja-en --dev-source few.ja --dev-target few.en --max-steps ${STEPS} --preset tiny`;

/**
 * Each runs in a folder that holds `all`, the input; `part`, a twentieth of it; `few`, a thousandth but at least one
 * line; and what the commands above it wrote.
 */
const COMMANDS: Record<string, string> = {
  doctor: '',
  'data check': 'all.ja all.en',
  'data clean': 'all.ja all.en --out clean.tsv',
  'data split': 'all.ja all.en --out split',
  'data tag': 'tags.json --out tagged.tsv',
  'data dialogues': 'talk.jsonl --count $FIFTH',
  align: 'all.ja all.en',
  'rare-words': 'all.en --source all.ja --keep 500',
  vectors: 'all.ja --out ja.bin --epochs 1 --min-count 2',
  train: `${PAIR} ${TRAINING} --out model`,
  shortlist: `model ${PAIR}`,
  translate: `model --input part.ja ${OUTPUT}`,
  score: 'all.en -i other.en -m bleu chrf',
  rerank: '--source all.ja all.en other.en all.ja --by chrf',
  paraphrase: `--masked-model ${mbert} --vectors ja.bin --input few.ja`,
  denoiser: `${PAIR} ${TRAINING} --set data.denoise.decoding.maxLength=2 --set data.denoise.decoding.beam=1 --out denoiser`,
  experiment: 'syntax.json --out runs',
  trees: 'runs/rows/baseline/seed-1/model --input part.ja',
  report: 'runs --out report.html',
  export: 'model --out onnx',
  import: '../marian --out imported',
};
const INPUTS: Record<string, string> = {
  translate: 'part',
  trees: 'part',
  experiment: 'part',
  report: 'part',
  paraphrase: 'few',
};
/** What each needs to have run before it. */
const NEEDS: Record<string, string[]> = {
  ...{ shortlist: ['train'], translate: ['train'], export: ['train'], paraphrase: ['vectors'] },
  ...{
    experiment: ['data dialogues'],
    trees: ['data dialogues', 'experiment'],
    report: ['data dialogues', 'experiment'],
  },
};

function fill(folder: string, all: ParallelRecord[]): Record<string, number> {
  mkdirSync(folder);
  const sets = { all, part: all.slice(0, all.length / 20), few: all.slice(0, Math.ceil(all.length / 1000)) };
  for (const [name, records] of Object.entries(sets)) writeParallel(join(folder, name), records);
  writeParallel(join(folder, 'other'), reworded(all));
  const filesOf = (name: string) => ({ source: `${name}.ja`, target: `${name}.en` });
  const configurations = {
    tags: { data: { train: [{ ...filesOf('all'), tags: { style: 'wiki' } }] }, techniques: { tagger: {} } },
    syntax: {
      data: { train: { file: 'talk.jsonl' }, dev: filesOf('few') },
      tests: { test: filesOf('part') },
      model: { preset: 'tiny' },
      training: { maxSteps: STEPS },
      decoding: { maxLength: 20 },
      techniques: { syncsyntax: {} },
    },
  };
  for (const [name, settings] of Object.entries(configurations)) {
    writeFileSync(join(folder, `${name}.json`), JSON.stringify({ languages: 'ja-en', ...settings }));
  }
  return Object.fromEntries(Object.entries(sets).map(([name, { length }]) => [name, length]));
}

/** With random weights, and the layers of an OPUS-MT model. */
function buildMarian(folder: string, pairs: ParallelRecord[]): void {
  const model = { folder: join(folder, 'marian'), config: MARIAN, format: 'safetensors', dtype: 'float32', pairs: [] };
  const [source, target] = (['source', 'target'] as const).map((side) => pairs.map((pair) => pair[side]));
  askOracle('transformers_marian.py', { scratch: folder, source, target, models: [model] });
}

const MARIAN = {
  ...{ d_model: 512, encoder_layers: 6, decoder_layers: 6, encoder_ffn_dim: 2048, decoder_ffn_dim: 2048 },
  ...{ encoder_attention_heads: 8, decoder_attention_heads: 8, activation_function: 'swish' },
};

/** Every command, from its start to its end, on a small and a large input. */
export const benchmark: Benchmark = async function* (filter, folder) {
  const pairs = await samplePairs();
  const places = SIZES.map((size) => join(folder, `${size}`));
  const counts = SIZES.map((size, index) => fill(places[index], pairs.slice(0, size)));
  const chosen = Object.keys(COMMANDS).filter((name) => isChosen(name, filter));
  const wanted = new Set(chosen.flatMap((name) => [name, ...(NEEDS[name] ?? [])]));
  if (wanted.has('import')) buildMarian(folder, generateDialogues({ dialogues: 100, seed: 1 }));
  process.env.HONYAKU_CACHE = join(folder, 'cache');
  for (const [name, flags] of Object.entries(COMMANDS).filter(([name]) => wanted.has(name))) {
    const timings = places.map((place, index) => {
      process.chdir(place);
      const words = `${name} ${flags}`
        .replace('$FIFTH', `${SIZES[index] / 5}`)
        .trim()
        .split(' ');
      return { ...timedRun([process.execPath, honyakuBin, ...words]), lines: counts[index][INPUTS[name] ?? 'all'] };
    });
    if (chosen.includes(name)) yield growth(name, timings);
  }
};
