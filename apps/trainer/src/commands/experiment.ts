import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { whileLocked } from '@honyaku/core-transformer';
import type { ExperimentFlags } from '../cli/experiment.js';
import { readExperiment } from '../experiment/file/read-experiment.js';
import { collectResults } from '../experiment/results/collect.js';
import { formats } from '../experiment/results/formats.js';
import { OutFolder } from '../experiment/results/out-folder.js';
import { makePlan } from '../experiment/work/plan.js';
import { rehearse } from '../experiment/work/rehearse.js';
import { Interrupted, type Step } from '../experiment/work/step.js';

const WAIT_MS = 500;

/** Takes whichever steps no other copy of the command has, until all are done. False if Ctrl-C stopped a training. */
async function carryOut(steps: Step[]): Promise<boolean> {
  const announce = (step: Step) =>
    console.error(`[${steps.indexOf(step) + 1}/${steps.length}] ${step.label}, in ${step.folder}`);
  try {
    for (let left = steps, waiting = false; left.length > 0;) {
      const passed: Step[] = [];
      for (const step of left) if (!(await step.runIfFree(() => announce(step)))) passed.push(step);
      const stuck = passed.length === left.length;
      if (stuck && !waiting) console.error(`Waiting for another process to ${passed[0].label}`);
      if (stuck) await setTimeout(WAIT_MS);
      [left, waiting] = [passed, stuck];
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

  await whileLocked(join(experiment.store, 'locks/tables'), async () => {
    const results = await collectResults(experiment, plan, out);
    await out.writeTables(results);
    console.error(`The tables are in ${experiment.out}, and each row's models and translations under "rows" there.`);
    process.stdout.write(formats[flags.format](results));
  });
}
