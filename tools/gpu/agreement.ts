import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { loadModel, ModelScorer, ModelTranslator, train } from '@honyaku/core-transformer';
import { generateDialogues } from '@honyaku/corpus';
import { isEager, relativeDifference, type Device, type Execution } from '@honyaku/engine';
import { Stepper } from '../../packages/core-transformer/src/training/stepper.js';
import { prepareCase, stepOptions } from '../bench/train-case.js';
import { placementIn } from '../test-support.js';
import { cases, techniques } from './cases.js';

export interface Check {
  name: string;
  ok: boolean;
  found: string;
}

const records = generateDialogues({ dialogues: 300, seed: 1 });
const dev = generateDialogues({ dialogues: 3, seed: 2 });
const small = { width: 32, heads: 2, feedForward: 64, encoderLayers: 1, decoderLayers: 1 };

/** Wide enough for TF32's three digits, and for a ReLU that they tip over. */
const TOLERANCE = 2e-2;
const within = (name: string, difference: number): Check => ({
  name,
  ok: difference < TOLERANCE,
  found: `${difference.toExponential(1)} from the CPU's`,
});
const largestGap = (a: number[], b: number[]) => Math.max(...a.map((value, i) => Math.abs(value / b[i] - 1)));

async function checkGradients(device: Device): Promise<Check> {
  const { network, weights, batches } = prepareCase(records, 'tiny', 700, 1, 256);
  // With one lane, the CPU draws the same dropout masks.
  const found = [];
  for (const context of [{ device }, { stepsInCall: 2 }]) {
    const stepper = new Stepper(network, { ...stepOptions, dropout: device === 'cpu' ? 0 : 0.1 }, context);
    await stepper.load({ weights });
    found.push((await stepper.gradients(batches, { step: 1, progress: 0 }).finally(() => stepper.close())).gradients);
  }
  return within('gradients', relativeDifference(found[0], found[1]));
}

/** Trains a few steps, then scores and translates, on the device and on the CPU. */
async function* checkRun(execution: Execution, label: string, folder: string): AsyncGenerator<Check> {
  const used = techniques.filter(({ name }) => name in cases[label]);
  const runs = [];
  for (const [index, where] of [execution, {}].entries()) {
    const [out, losses] = [join(folder, `${label}-${index}`), new Array<number>()];
    const options = { out, cache: join(folder, 'cache'), languages: 'ja-en', model: small, techniques: cases[label] };
    await train(
      { train: records, dev },
      { ...options, training: { maxSteps: 20, batchTokens: 256, dropout: 0 } },
      {
        ...where,
        techniques: used,
        onEvent: (event) => void (event.type === 'step' && losses.push(...Object.values(event.losses))),
      },
    );
    // Both use the weights that the device trained.
    const model = await loadModel(join(folder, `${label}-0`), { techniques });
    const [scorer, translator] = [new ModelScorer(model, where), new ModelTranslator(model, { beam: 2 }, where)];
    const scores = (await scorer.score(dev).finally(() => scorer.dispose())).map((score) => score.logProbability);
    const translations = await translator
      .translate(dev.map(({ source }) => source))
      .finally(() => translator.dispose());
    runs.push({ losses, scores, translations: translations.map(({ score }) => score!) });
  }
  const [found, expected] = runs;
  for (const figure of ['losses', 'scores', 'translations'] as const) {
    yield within(`${label} ${figure}`, largestGap(found[figure], expected[figure]));
  }
}

export async function* agreementChecks(device: Device, folder: string): AsyncGenerator<Check> {
  yield await checkGradients(device);
  const profile = join(folder, 'profiles');
  mkdirSync(profile);
  for (const label of Object.keys(cases)) {
    try {
      yield* checkRun({ device, profile }, label, folder);
    } catch (error) {
      yield { name: label, ok: false, found: String(error) };
    }
  }
  if (device === 'cpu' || isEager({ device })) return;
  const { onDevice, fallbacks } = placementIn(profile);
  const found = `${onDevice} nodes ran on the device; fell back or waited for the host: ${fallbacks.join(', ') || 'none'}`;
  yield { name: 'placement', ok: onDevice > 0 && fallbacks.length === 0, found };
}
