import type { TrainingEvent, Validation } from '@honyaku/core-transformer';
import { SingleBar } from 'cli-progress';

type Event<Type> = Extract<TrainingEvent, { type: Type }>;

/** How often the figures change, in seconds. Each shows the mean since the last. */
const INTERVAL = { terminal: 0.5, log: 15 };

const whole = (value: number) => Math.round(value).toLocaleString('en');

function duration(seconds: number): string {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours > 0) return `${hours} h ${minutes} min`;
  return minutes > 0 ? `${minutes} min ${Math.floor(seconds % 60)} s` : `${Math.floor(seconds)} s`;
}

function describeScores({ directions }: Validation): string {
  const entries = Object.entries(directions);
  const each = entries.map(([name, { bleu, loss, tokenizer, metrics = {} }]) => {
    const further = Object.entries(metrics).map(([metric, value]) => `, ${metric} ${value.toFixed(2)}`);
    return `${entries.length > 1 ? `${name} ` : ''}dev BLEU ${bleu.toFixed(2)} (${tokenizer}), dev loss ${loss.toFixed(3)}${further.join('')}`;
  });
  return each.join('; ');
}

function describeStart({
  step,
  pairs,
  devPairs,
  parameters,
  vocabulary,
  device,
  ranks,
  shape,
  plan,
}: Event<'start'>): string {
  const pieces = [...new Set(Object.values(vocabulary))].map(whole).join(' and ');
  const layers = `${shape.encoderLayers}+${shape.decoderLayers} layers of width ${shape.width}`;
  const limit = plan.maxMinutes
    ? `${plan.maxMinutes} min or ${whole(plan.maxSteps)} steps`
    : `${whole(plan.maxSteps)} steps`;
  return [
    `Data: ${whole(pairs)} pairs, ${whole(devPairs)} to validate on, ${pieces} pieces in the vocabulary`,
    `Model: ${whole(parameters)} parameters, ${layers}`,
    `Plan: up to ${limit} on ${device}${ranks > 1 ? ` in ${ranks} processes` : ''}, ${plan.optimizer} at ${plan.learningRate}, dropout ${plan.dropout}`,
    ...(step > 0 ? [`Resuming after step ${whole(step)}`] : []),
  ].join('\n');
}

function describeFinish({ stopped, steps, seconds, chosenSteps, dev }: Event<'finish'>): string {
  const weights = chosenSteps.length > 1 ? `the average of steps ${chosenSteps.join(', ')}` : `step ${chosenSteps[0]}`;
  if (!dev) return `Stopped after step ${whole(steps)}, with ${weights} as the model. Run the same command to go on.`;
  const ended = stopped === 'patience' ? 'Stopped early, with no more gains,' : 'Finished';
  return `${ended} after ${whole(steps)} steps in ${duration(seconds)}. The model is ${weights}: ${describeScores(dev)}`;
}

/** Shows training on standard error: a bar on a terminal, and plain lines anywhere else. */
export class Progress {
  private readonly bar = process.stderr.isTTY
    ? new SingleBar({
        format: '{bar} {status}',
        barsize: 12,
        clearOnComplete: true,
        barCompleteChar: '█',
        barIncompleteChar: '░',
      })
    : undefined;
  private first?: Event<'step'>;
  private shown?: Event<'step'>;
  private unshown: Event<'step'>[] = [];

  readonly show = (event: TrainingEvent): void => {
    if (event.type === 'step') return this.showStep(event);
    this.close();
    if (event.type === 'notice') console.error(event.message);
    else if (event.type === 'start') console.error(describeStart(event));
    else if (event.type === 'finish') console.error(describeFinish(event));
    else
      console.error(
        `step ${whole(event.step)}: greedy ${describeScores(event)}${event.best ? ', the best so far' : ''}`,
      );
  };

  close(): void {
    this.bar?.stop();
  }

  private showStep(event: Event<'step'>): void {
    this.first ??= event;
    this.unshown.push(event);
    if (this.shown && event.seconds - this.shown.seconds < INTERVAL[this.bar ? 'terminal' : 'log']) return;
    const status = this.status(event, this.first);
    [this.shown, this.unshown] = [event, []];
    if (!this.bar) console.error(status);
    else if (this.bar.isActive) this.bar.update(event.progress, { status });
    else this.bar.start(1, event.progress, { status });
  }

  private status({ step, progress, seconds }: Event<'step'>, first: Event<'step'>): string {
    const total = (figure: (event: Event<'step'>) => number) =>
      this.unshown.reduce((sum, event) => sum + figure(event), 0);
    const tokens = total((event) => event.tokens);
    const loss = total((event) => event.losses.translation * event.tokens) / tokens;
    const speed = tokens / total((event) => event.tokens / event.tokensPerSecond);
    const left = ((1 - progress) * (seconds - first.seconds)) / (progress - first.progress);
    const figures = [
      `${Math.floor(100 * progress)}%`,
      `step ${whole(step)}`,
      `loss ${loss.toFixed(3)}`,
      `${whole(speed)} tokens/s`,
    ];
    return [...figures, ...(Number.isFinite(left) ? [`${duration(left)} left`] : [])].join('  ');
  }
}
