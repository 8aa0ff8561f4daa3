import type { Direction, Forward, LossTerm, PassSite, Plugin, Shape } from '@honyaku/core-transformer';
import { add, exp, expandDims, greater, logSoftmax, maskedSum, mul, neg, relu } from '@honyaku/engine';
import { square, sub, sum, toGrid, transpose, type Tensor } from '@honyaku/engine';
import { DISTANCES } from './distances.js';
import { counting, distancesAt, distancesIn, oneHot } from './features.js';
import type { DistanceSettings } from './options.js';

const CLASSIFIER = 'syncsyntax.distance.classifier';

/** What a decoder says of the distance of each token, at the step that predicts the token. */
interface Prediction {
  site: PassSite;
  logProbabilities: Tensor; // [tokens, DISTANCES]
  /** The mean of that distribution, which unlike its peak has a gradient, `[tokens]`. */
  mean: Tensor;
  values: Tensor; // [tokens]
  present: Tensor; // [tokens]
}

function predict(forward: Forward, { pass }: Direction): Prediction {
  const site = forward.pass(pass);
  const logProbabilities = logSoftmax(forward.dense(CLASSIFIER, site.states));
  const mean = sum(mul(exp(logProbabilities), counting(DISTANCES)), 1);
  return { site, logProbabilities, mean, ...distancesAt(site, 'expected') };
}

const crossEntropy = ({ logProbabilities, values, present }: Prediction) =>
  neg(maskedSum(sum(mul(logProbabilities, oneHot(values, DISTANCES)), 1), present));

const squaredError = ({ mean, values, present }: Prediction) => maskedSum(square(sub(mean, values)), present);

/** A hinge on each pair of a sentence's tokens whose distances differ: the greater should be predicted 1 above the other. */
function rankError({ site, mean, values, present }: Prediction): Tensor {
  const down = (rows: Tensor) => toGrid(expandDims(rows, 1), site.layout.bySentence); // [sentence, length, 1]
  const across = (column: Tensor) => transpose(column, [0, 2, 1]);
  // Raised by one, so that 0 is left for padding and the end token.
  const [predicted, raised] = [down(mean), down(add(values, present))];
  const ordered = mul(greater(raised, across(raised)), greater(across(raised), 0));
  return maskedSum(relu(sub(add(across(predicted), 1), predicted)), ordered);
}

function unequalPairs(distances: number[]): number {
  const seen = new Int32Array(DISTANCES);
  return distances.reduce((pairs, distance, earlier) => pairs + earlier - seen[distance]++, 0);
}

/** The losses on the distances of what each direction writes. Nothing is fed back, so translation never runs them. */
export function distanceLosses(
  settings: DistanceSettings,
  { width }: Shape,
): Pick<Plugin, 'parameters' | 'losses' | 'architecture'> {
  let directions: Direction[] = [];
  const predictions = new WeakMap<Forward, Prediction[]>();
  const term = (weight: number, error: (of: Prediction) => Tensor, count: (of: number[]) => number): LossTerm => ({
    weight,
    sum(forward) {
      const each = predictions.getOrInsertComputed(forward, () =>
        directions.map((direction) => predict(forward, direction)),
      );
      return each.map(error).reduce((total, part) => add(total, part));
    },
    count: (example) =>
      directions.reduce(
        (total, { input }) => total + count(distancesIn(example, 'expected', input === 'source' ? 'target' : 'source')),
        0,
      ),
  });
  const terms = Object.entries({
    distanceClass: term(settings.classWeight, crossEntropy, ({ length }) => length),
    distanceSquared: term(settings.squaredWeight, squaredError, ({ length }) => length),
    distanceRank: term(settings.rankWeight, rankError, unequalPairs),
  }).filter(([, { weight }]) => weight !== 0);
  if (terms.length === 0) return {};
  return {
    // Later plug-ins add their directions to this same list.
    architecture: (architecture) => void ({ directions } = architecture),
    parameters: {
      [`${CLASSIFIER}.weight`]: { shape: [DISTANCES, width], initial: 'zeros' },
      [`${CLASSIFIER}.bias`]: { shape: [DISTANCES], initial: 'zeros' },
    },
    losses: Object.fromEntries(terms),
  };
}
