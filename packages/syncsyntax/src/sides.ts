import type { Side } from '@honyaku/core-transformer';

export const SIDES = ['source', 'target'] as const;

export type Sides<Value> = Record<Side, Value>;

export const bySide = <Value>(make: (side: Side) => Value): Sides<Value> => ({
  source: make('source'),
  target: make('target'),
});
