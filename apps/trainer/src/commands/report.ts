import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { HonyakuError, onFile } from '@honyaku/common';
import { writeTogether } from '@honyaku/corpus';
import { z } from 'zod';
import type { FlagValues } from '../cli/flags.js';
import { reportFlags } from '../cli/report.js';
import { executionFields, settleExecution } from '../config/execution.js';
import { flagFor } from '../config/from-flags.js';
import { parseFlags } from '../config/parse-flags.js';
import { isFile } from '../experiment/work/content.js';
import { loadFlagged } from '../plugins.js';
import { experimentSubject, RESULTS, selectionSchema } from '../report/experiment.js';
import { GENERATOR, page } from '../report/page.js';
import { runSubject, testFilesSchema } from '../report/run.js';
import type { Runner } from '../report/subject.js';

const commandSchema = z.strictObject({
  out: z.string().min(1).optional(),
  experiment: selectionSchema.optional(),
  run: testFilesSchema.optional(),
  ...executionFields,
});

async function kindOf(folder: string): Promise<'experiment' | 'run'> {
  await onFile('read', folder, () => stat(folder));
  const holds = (name: string) => existsSync(join(folder, name));
  if (holds(RESULTS)) return 'experiment';
  if (holds('metrics.jsonl') || holds('config.json')) return 'run';
  const problem = holds('store')
    ? `has no ${RESULTS} yet; let the experiment end, or name one model's folder in its store`
    : 'is not the folder of a run or an experiment; name the --out of "honyaku train" or "honyaku experiment"';
  throw new HonyakuError('input', `${folder} ${problem}.`);
}

/** Only an earlier report is replaced. */
async function checkFree(out: string): Promise<void> {
  if (!existsSync(out) || (isFile(out) && (await onFile('read', out, () => readFile(out))).includes(GENERATOR))) return;
  throw new HonyakuError('file', `${out} exists and is not a report; choose another --out.`);
}

export async function reportCommand(folder: string, flags: FlagValues): Promise<void> {
  const given = parseFlags(commandSchema, reportFlags, flags);
  const { out = join(folder, 'report.html'), experiment, run, plugins, ...execution } = given;
  const kind = await kindOf(folder);
  const [other, unused] = kind === 'run' ? ['experiment', experiment] : ['run', run];
  if (unused) {
    const flag = flagFor(reportFlags, `${other}.${Object.keys(unused)[0]}`);
    throw new HonyakuError('option', `${flag} is for the folder of one ${other}, and ${folder} is not; leave it out.`);
  }
  await checkFree(out);

  const runner: Runner = {
    plugins: await loadFlagged(plugins),
    execution: await settleExecution(execution, run ? undefined : 'a report is little work'),
  };
  await writeTogether([out], { inputs: [], overwrite: true }, async (append) => {
    const subject =
      kind === 'run' ? await runSubject(folder, runner, run) : await experimentSubject(folder, experiment);
    await append(out, await page(subject, runner));
  });
  console.log(out);
}
