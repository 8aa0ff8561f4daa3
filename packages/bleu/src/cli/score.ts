import { VERSION } from '../signature.js';
import { parseArguments } from './arguments.js';
import { evaluateSentences, evaluateSystems } from './evaluate.js';
import { FLAGS, helpText, REFUSALS } from './flags.js';
import { readTestSet } from './inputs.js';
import { checkSystemCount, makePlan } from './plan.js';
import { report, scoreLines } from './report.js';
import { warningsFor } from './warnings.js';

async function scoreOutput(argv: string[], programName: string): Promise<string> {
  const { values: options, positionals } = parseArguments(argv, FLAGS, REFUSALS);
  if (options.help) return helpText(programName);
  if (options.version) return `${programName} ${VERSION}`;

  const plan = makePlan(options);
  const testSet = await readTestSet(positionals, options);
  checkSystemCount(options, plan, testSet.systems.length);
  if (!options.quiet) {
    for (const warning of warningsFor(options, plan, testSet)) process.stderr.write(`${programName}: ${warning}\n`);
  }

  if (options['sentence-level']) return scoreLines(evaluateSentences(plan.metrics[0], testSet), plan).join('\n');
  const columns = plan.metrics.map((metric) => evaluateSystems(metric, testSet, plan.sampling));
  const names = testSet.systems.map(({ name }) => name);
  return report(names, columns, plan);
}

/** The score command, given the arguments after its name. Throws `HonyakuError` for any mistake of the user's. */
export async function runScore(argv: string[], programName: string): Promise<void> {
  process.stdout.write(`${await scoreOutput(argv, programName)}\n`);
}
