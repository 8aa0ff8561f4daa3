import type { Definition } from '../storage/model-folder.js';
import type { Learner } from '../training/replica.js';
import { Stepper, type Step, type StepContext, type StepOptions } from '../training/stepper.js';
import type { Cluster, Order } from './cluster.js';
import { definitionToFiles } from './definition-files.js';

/** Rank 0's stepper, which has the other ranks do what it does. */
export class Leader extends Stepper {
  declare protected readonly context: StepContext & { cluster: Cluster };

  static async start(definition: Definition, options: StepOptions, context: Leader['context']): Promise<Leader> {
    const leader = new Leader(definition.network, options, context);
    leader.order({
      to: 'define',
      files: await definitionToFiles(definition),
      options,
      device: context.device ?? 'cpu',
    });
    return leader;
  }

  override load(learner: Learner): Promise<void> {
    this.order({ to: 'load', learner });
    return super.load(learner);
  }

  override steps(steps: Step[]) {
    this.order({ to: 'step', steps });
    return super.steps(steps);
  }

  override learner(): Promise<Required<Learner>> {
    this.order({ to: 'save' });
    return super.learner();
  }

  private order(order: Order): void {
    this.context.cluster.broadcast(order);
  }
}
