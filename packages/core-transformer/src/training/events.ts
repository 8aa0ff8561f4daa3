import type { Device } from '@honyaku/engine';
import type { Shape } from '../model/shape.js';
import type { Plan } from './options.js';
import type { DevScores, Validation } from './validation.js';

export interface TrainingResult {
  /** Why the run ended. An interrupted one goes on when it is started again. */
  stopped: 'limit' | 'patience' | 'interrupted';
  steps: number;
  seconds: number;
  /** The steps whose weights were saved as the model: several if their average did best. */
  chosenSteps: number[];
  /** The saved model's figures, with the default beam. Absent when interrupted. */
  dev?: Validation;
}

/** What training reports as it goes. Each event is also a line of `metrics.jsonl`. */
export type TrainingEvent =
  | { type: 'notice'; message: string }
  | {
      type: 'start';
      /** Above 0 when a run is resumed. */
      step: number;
      pairs: number;
      devPairs: number;
      parameters: number;
      vocabulary: { source: number; target: number };
      device: Device;
      /** How many processes share each step. */
      ranks: number;
      shape: Shape;
      plan: Plan;
    }
  | {
      type: 'step';
      step: number;
      epoch: number;
      progress: number;
      seconds: number;
      rate: number;
      /** Target tokens, with the end tokens. */
      tokens: number;
      tokensPerSecond: number;
      losses: Record<string, number>;
      gradientNorm: number;
    }
  | ({ type: 'validation'; step: number; seconds: number; best: boolean } & Validation)
  | ({ type: 'finish' } & TrainingResult);

export type Report = (event: TrainingEvent) => void;

type StepFigures = Pick<
  TrainingEvent & { type: 'step' },
  'type' | 'losses' | 'rate' | 'gradientNorm' | 'tokensPerSecond'
>;
type DevFigures = DevScores & {
  type: 'validation';
  directions: Record<string, Omit<Validation['directions'][string], 'tokenizer'>>;
};

/** An event's figures, under the names of their curves. */
export function scalarsOf(event: StepFigures | DevFigures): [string, number][] {
  const under = (group: string, figures: Record<string, number>) =>
    Object.entries(figures).map(([name, value]): [string, number] => [`${group}/${name}`, value]);
  if (event.type === 'step') {
    const { losses, rate, gradientNorm, tokensPerSecond } = event;
    return [...under('loss', losses), ...under('training', { rate, gradientNorm, tokensPerSecond })];
  }
  const directions = Object.entries(event.directions);
  return [
    ...under('dev', { loss: event.loss, bleu: event.bleu }),
    ...directions.flatMap(([name, { loss, bleu, metrics = {} }]) =>
      directions.length > 1 ? under(`dev/${name}`, { loss, bleu, ...metrics }) : under('dev', metrics),
    ),
  ];
}
