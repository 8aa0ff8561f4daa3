import type { Technique } from '../model/plugin.js';
import { Stepper, type StepContext } from '../training/stepper.js';
import type { Cluster, Order } from './cluster.js';
import { definitionFromFiles } from './definition-files.js';

/** What every rank but 0 does while that one calls `train`, on the same kind of device. It ends when rank 0 calls `dismiss`. */
export async function follow(
  context: Omit<StepContext, 'device'> & { cluster: Cluster; techniques?: readonly Technique[] },
) {
  const { cluster, techniques = [] } = context;
  let stepper: Stepper | undefined;
  try {
    for (let order = cluster.broadcast<Order>(); order.to !== 'stop'; order = cluster.broadcast<Order>()) {
      if (order.to === 'define') {
        await stepper?.close();
        stepper = new Stepper((await definitionFromFiles(order.files, techniques)).network, order.options, {
          ...context,
          device: order.device,
        });
      } else if (order.to === 'load') await stepper!.load(order.learner);
      else if (order.to === 'step') await stepper!.steps(order.steps);
      else await stepper!.learner();
    }
  } finally {
    await stepper?.close();
  }
}

/** For rank 0, when it has nothing more to train. After a failure, exit with an error instead: that ends the job. */
export function dismiss(cluster: Cluster): void {
  cluster.broadcast<Order>({ to: 'stop' });
}
