import { HonyakuError } from '@honyaku/common';
import { withKey, type Tree } from '../../config/from-flags.js';
import { merge } from '../../config/trees.js';
import { MAX_ROWS, settingsFields } from './schema.js';

export interface GridPoint {
  /** What it adds to the variant's name, such as ` (dropout=0.1, beam=4)`. */
  suffix: string;
  given: Tree;
}

function labelOf(value: unknown, index: number): string {
  if (value === null) return 'default';
  return typeof value === 'object' ? `#${index + 1}` : `${value as string}`.replace(/\p{Cc}/gu, ' ');
}

/** The settings at every combination of the values, with the last key changing fastest. */
export function gridPoints(given: Tree, grid: Record<string, unknown[]> = {}): GridPoint[] {
  const axes = Object.entries(grid);
  if (axes.reduce((size, [, values]) => size * values.length, 1) > MAX_ROWS) {
    throw new HonyakuError('option', `grid: it has more than ${MAX_ROWS} rows; give fewer values.`);
  }
  const lastPart = (key: string) => key.split('.').at(-1);
  let points = [{ labels: [] as string[], given }];
  for (const [key, values] of axes) {
    if (!Object.hasOwn(settingsFields, key.split('.')[0])) {
      throw new HonyakuError('option', `grid: "${key}" is not a setting; write its whole key, as in training.dropout.`);
    }
    const shown = axes.filter(([other]) => lastPart(other) === lastPart(key)).length > 1 ? key : lastPart(key);
    points = points.flatMap(({ labels, given }) =>
      values.map((value, index) => ({
        labels: [...labels, `${shown}=${labelOf(value, index)}`],
        given: merge({}, withKey(given, key, value)),
      })),
    );
  }
  return points.map(({ labels, given }) => ({ suffix: labels.length > 0 ? ` (${labels.join(', ')})` : '', given }));
}
