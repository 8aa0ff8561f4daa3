import { corpora } from './corpora.js';
import { isChosen, median, type Benchmark } from './table.js';
import { torchSteps } from './torch-steps.js';
import { prepareCase, stepOptions, targetTokens, timedSteps } from './train-case.js';

const WARM_UP = 3;
const ROUNDS = 5;
const cases = [
  { corpus: 'tanaka', preset: 'tiny', vocabulary: 4000, stepsInRound: 8 },
  { corpus: 'kyoto', preset: 'tiny', vocabulary: 8000, stepsInRound: 6 },
  { corpus: 'tanaka', preset: 'small', vocabulary: 4000, stepsInRound: 4 },
  { corpus: 'kyoto', preset: 'small', vocabulary: 8000, stepsInRound: 4 },
] as const;

async function measure({ corpus, preset, vocabulary, stepsInRound }: (typeof cases)[number], folder: string) {
  const prepared = prepareCase(await corpora[corpus](), preset, vocabulary, WARM_UP + ROUNDS * stepsInRound);
  const { batches } = prepared;
  const peer = await torchSteps(prepared, stepOptions, folder);
  const ours = await timedSteps(prepared, stepOptions);
  const round = async (start: number, count: number) => {
    const taken = batches.slice(start, start + count);
    const tokens = targetTokens(taken);
    return { ours: tokens / (await ours.time(taken)), peer: tokens / (await peer.time(taken)) };
  };
  await round(0, WARM_UP);
  const rounds = [];
  for (let index = 0; index < ROUNDS; index++) rounds.push(await round(WARM_UP + index * stepsInRound, stepsInRound));
  await peer.dispose();
  await ours.dispose();
  return {
    ratio: median(rounds.map(({ ours, peer }) => ours / peer)),
    'our tokens/s': median(rounds.map(({ ours }) => ours)),
    'peer tokens/s': median(rounds.map(({ peer }) => peer)),
  };
}

/** Whole training steps with AdamW and dropout: the same weights and batches on both sides, in alternating rounds. */
export const benchmark: Benchmark = async function* (filter, folder) {
  for (const each of cases) {
    const name = `${each.preset}, ${each.corpus}`;
    if (isChosen(name, filter)) yield { case: name, peer: 'PyTorch', ...(await measure(each, folder)) };
  }
};
