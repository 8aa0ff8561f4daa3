import type { Options } from './flags.js';
import type { TestSet } from './inputs.js';
import { chosenMetrics, type Plan } from './plan.js';
import { textWarnings } from './text-warnings.js';

/** sacreBLEU passes over these in silence. Scripts rely on that, so they are warnings and not errors. */
function idleFlags(options: Options, plan: Plan, systems: number): string[] {
  const metrics: string[] = chosenMetrics(options);
  const tokenizes = metrics.includes('bleu') || metrics.includes('ribes');
  const sentenceLevel = options['sentence-level'] ?? false;
  const needs: [flags: RegExp, met: unknown, condition: string][] = [
    [/^tokenize$/, tokenizes, 'except on BLEU and RIBES'],
    [/^lowercase$/, tokenizes, 'except on BLEU and RIBES; chrF has --chrf-lowercase, and TER ignores case already'],
    [/^smooth-/, metrics.includes('bleu'), 'without -m bleu'],
    [/^smooth-value$/, /floor|add-k/.test(options['smooth-method'] ?? ''), 'without -s floor or -s add-k'],
    [/^chrf-/, metrics.includes('chrf'), 'without -m chrf'],
    [/^ribes-/, metrics.includes('ribes'), 'without -m ribes'],
    [/^ter-/, metrics.includes('ter'), 'without -m ter'],
    [/^ter-asian/, options['ter-normalized'] ?? options['ter-no-punct'], 'without --ter-normalized or --ter-no-punct'],
    [/^confidence-n$/, options.confidence, 'without --confidence'],
    [/^paired-bs-n$/, options['paired-bs'], 'without --paired-bs'],
    [/^paired-ar-n$/, options['paired-ar'], 'without --paired-ar'],
    [/^seed$/, plan.sampling, 'without --confidence, --paired-bs or --paired-ar'],
    [/^format$/, !sentenceLevel || options.format === 'text', 'with --sentence-level, which prints text'],
    [/^format$/, plan.format === options.format, 'while SACREBLEU_FORMAT is set'],
    [/^score-only$/, systems === 1, 'on a table of several systems'],
    [/^short$/, sentenceLevel || plan.format !== 'json', 'on JSON; add -f text'],
    [
      /^width$/,
      systems === 1 || !plan.sampling || plan.format !== 'json',
      "on a paired test's JSON, which is unrounded",
    ],
  ];
  return Object.keys(options).flatMap((name) => {
    const unmet = needs.find(([flags, met]) => !met && flags.test(name));
    return unmet ? [`--${name} has no effect ${unmet[2]}.`] : [];
  });
}

/** Everything about a run that is allowed but probably not meant. */
export function warningsFor(options: Options, plan: Plan, testSet: TestSet): string[] {
  return [
    ...idleFlags(options, plan, testSet.systems.length),
    ...plan.metrics.flatMap((metric) => metric.warning?.(testSet.references[0].lines) ?? []),
    ...textWarnings(options, testSet),
  ];
}
