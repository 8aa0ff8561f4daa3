import type { ExperimentFlags } from '../cli/experiment.js';
import { readExperiment } from '../experiment/file/read-experiment.js';
import { collectResults } from '../experiment/results/collect.js';
import { formats } from '../experiment/results/formats.js';
import { OutFolder } from '../experiment/results/out-folder.js';
import { makePlan } from '../experiment/work/plan.js';
import { rehearse } from '../experiment/work/rehearse.js';
import { Interrupted, type Step } from '../experiment/work/step.js';

/** False if Ctrl-C stopped a training. */
async function carryOut(steps: Step[]): Promise<boolean> {
  try {
    for (const [index, step] of steps.entries()) {
      // One step may finish another, as a training does the branch points that it passes.
      if (step.isDone) continue;
      console.error(`[${index + 1}/${steps.length}] ${step.label}, in ${step.folder}`);
      await step.run();
    }
    return true;
  } catch (error) {
    if (error instanceof Interrupted) return false;
    throw error;
  }
}

export async function experimentCommand(file: string, flags: ExperimentFlags): Promise<void> {
  const experiment = await readExperiment(file, flags.out);
  const out = new OutFolder(experiment.out);
  const plan = await makePlan(experiment);
  await rehearse(plan, file);
  const left = plan.steps.filter((step) => !step.isDone);
  console.error(`Steps: ${plan.steps.length - left.length} done, ${left.length} to do.`);
  if (flags.dryRun) return left.forEach(({ label }) => console.log(label));
  if (!(await carryOut(left))) return;

  const results = await collectResults(experiment, plan, out);
  await out.writeTables(results);
  console.error(`The tables are in ${experiment.out}, and each row's models and translations under "rows" there.`);
  process.stdout.write(formats[flags.format](results));
}
