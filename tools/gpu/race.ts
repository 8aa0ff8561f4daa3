import { corpusBleu } from '@honyaku/bleu';
import { ModelTranslator, type Preset, type Weights } from '@honyaku/core-transformer';
import { generateDialogues, holdOut, readParallel } from '@honyaku/corpus';
import type { Device } from '@honyaku/engine';
import { rateFor } from '../../packages/core-transformer/src/training/defaults.js';
import { corpora, tanakaFiles } from '../bench/corpora.js';
import { formatTable, median } from '../bench/table.js';
import { torchSteps } from '../bench/torch-steps.js';
import { prepareCase, stepOptions, targetTokens, timedSteps } from '../bench/train-case.js';
import { hasData, hasPython } from '../test-support.js';

/** How many times each side stops, off the clock, to have its dev BLEU measured. */
const STRETCHES = 6;
const LENGTHS = { usual: 30, longest: 256, sentences: 1 };

async function chooseCorpus() {
  if (hasData()) return { name: 'tanaka', train: await corpora.tanaka(), dev: await readParallel(tanakaFiles('dev')) };
  const pairs = generateDialogues({ dialogues: 8000, seed: 1 }).map(({ source, target }) => ({ source, target }));
  return { name: 'synthetic dialogues', ...holdOut(pairs, { size: 200, seed: 1 }) };
}

/** Trains the same weights on the same batches, here and in PyTorch with each optimiser, and prints how each did. */
export async function race(
  device: Device,
  size: { preset: Preset; steps: number; batchTokens: number },
  folder: string,
) {
  const { name, train, dev } = await chooseCorpus();
  const prepared = prepareCase(train, size.preset, 4000, size.steps, size.batchTokens);
  const { network, batches } = prepared;

  async function bleuOf(weights: Weights): Promise<number> {
    const model = { network, weights, lengths: { source: LENGTHS, target: LENGTHS } };
    const translator = new ModelTranslator(model, { beam: 1 });
    const outputs = await translator.translate(dev.map(({ source }) => source)).finally(() => translator.dispose());
    return corpusBleu(
      outputs.map(({ text }) => text),
      [dev.map(({ target }) => target)],
      { onWarning: () => {} },
    ).score;
  }

  async function run(side: string, optimizer: 'muon' | 'adamw') {
    const options = { ...stepOptions, optimizer };
    const trainer = await (side === 'Honyaku'
      ? timedSteps(prepared, options, { device })
      : torchSteps(prepared, options, folder, device !== 'cpu'));
    const peak = rateFor(optimizer, network.shape.width, size.steps);
    const rateAt = (step: number) => peak * Math.min(1, (10 * step) / size.steps) * (1 - (step - 0.5) / size.steps);
    const points = [];
    let seconds = 0;
    for (let start = 0, length = Math.ceil(size.steps / STRETCHES); start < size.steps; start += length) {
      const stretch = batches.slice(start, start + length);
      const took = await trainer.time(stretch, rateAt);
      points.push({
        seconds: (seconds += took),
        speed: targetTokens(stretch) / took,
        bleu: await bleuOf(await trainer.weights()),
      });
    }
    await trainer.dispose();
    return { name: `${side} on ${'device' in trainer ? String(trainer.device) : device}, ${optimizer}`, points };
  }

  const runs = [await run('Honyaku', 'muon')];
  for (const optimizer of hasPython() ? (['muon', 'adamw'] as const) : []) runs.push(await run('PyTorch', optimizer));
  const best = runs.map(({ points }) => Math.max(...points.map(({ bleu }) => bleu)));
  // The highest score that both we and PyTorch's better run reached.
  const goal = Math.min(best[0], runs.length > 1 ? Math.max(...best.slice(1)) : Infinity);
  const times = runs.map(({ points }) => points.find(({ bleu }) => bleu >= goal)?.seconds ?? Infinity);
  const rows = runs.map((each, index) => ({
    case: each.name,
    peer: index === 0 ? '' : 'yes',
    'tokens/s': median(each.points.map(({ speed }) => speed)),
    'best dev BLEU': best[index],
    [`seconds to BLEU ${goal.toFixed(1)}`]: times[index],
    ratio: times[index] / times[0],
  }));
  console.log(`\n${size.preset} on ${name}, ${size.steps} steps of ${size.batchTokens} tokens\n${formatTable(rows)}`);
}
