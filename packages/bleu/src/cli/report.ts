// The layouts are sacreBLEU's, because scripts parse them.
import { fixed } from '../python-text.js';
import { signature, signatureFields } from '../signature.js';
import type { Column, Outcome } from './evaluate.js';
import type { Plan, Sampling } from './plan.js';
import { boxTable, latexTable, type Table } from './tables.js';

const SIGNIFICANT = 0.05;

/** Every number here is a float to Python, which writes 100 as `100.0`. */
const toJson = (value: unknown, indent: number) =>
  JSON.stringify(value, null, indent).replace(/(?<=^ *"\w+": \d+)(?=,?$)/gm, '.0');

function intervalText({ mean, margin }: Outcome, width: number): string | undefined {
  return mean === undefined || margin === undefined ? undefined : `${fixed(mean, width)} ± ${fixed(margin, width)}`;
}

function scoreText(outcome: Outcome, width: number, meanLabel = 'μ = '): string {
  const interval = intervalText(outcome, width);
  return fixed(outcome.score, width) + (interval ? ` (${meanLabel}${interval})` : '');
}

export function scoreLines({ metric, context, outcomes }: Column, { width, short, scoreOnly }: Plan): string[] {
  const start = scoreOnly ? '' : `${metric.name}|${signature(metric, context, short)} = `;
  return outcomes.map(
    (outcome) => start + scoreText(outcome, width) + (outcome.verbose && !scoreOnly ? ` ${outcome.verbose}` : ''),
  );
}

function scoreJson({ metric, context, outcomes: [outcome] }: Column, { width }: Plan): string {
  const rounded = (value?: number) => (value === undefined ? undefined : Number(fixed(value, width)));
  const interval = intervalText(outcome, width);
  const fields = {
    name: metric.name,
    score: rounded(outcome.score),
    signature: signature(metric, context),
    confidence_mean: rounded(outcome.mean),
    confidence_var: rounded(outcome.margin),
    confidence: interval && `μ = ${interval}`,
    verbose_score: outcome.verbose,
    ...Object.fromEntries(signatureFields(metric, context)),
  };
  return toJson(fields, 1);
}

function singleSystemReport(columns: Column[], plan: Plan): string {
  if (plan.format === 'json') {
    const items = columns.map((column) => (plan.scoreOnly ? scoreLines(column, plan)[0] : scoreJson(column, plan)));
    return items.length === 1 ? items[0] : `[\n${items.join(',\n')}\n]`;
  }
  const lines = columns.map((column) => scoreLines(column, plan)[0]);
  const equalsAt = Math.max(...lines.map((line) => line.indexOf('=')));
  return lines.map((line) => ' '.repeat(equalsAt - line.indexOf('=')) + line).join('\n');
}

function systemsJson(names: string[], columns: Column[], { sampling, width }: Plan): string {
  const entry = ({ score, pValue, mean, margin }: Outcome) =>
    sampling ? { score, p_value: pValue ?? null, mean: mean ?? null, ci: margin ?? null } : fixed(score, width);
  const rows = names.map((system, s) => ({
    system,
    ...Object.fromEntries(columns.map(({ metric, outcomes }) => [metric.name, entry(outcomes[s])])),
  }));
  return toJson(rows, 4);
}

function systemsTable(names: string[], columns: Column[], width: number): Table {
  const title = ({ metric, outcomes }: Column) => metric.name + (outcomes[0].mean === undefined ? '' : ' (μ ± 95% CI)');
  const cell = (outcome: Outcome) => {
    const { pValue } = outcome;
    const verdict = pValue === undefined ? [] : [`(p = ${fixed(pValue, 4)})${pValue > SIGNIFICANT ? '' : '*'}`];
    return [scoreText(outcome, width, ''), ...verdict];
  };
  const rows = names.map((name, s) => [[name], ...columns.map(({ outcomes }) => cell(outcomes[s]))]);
  return [[['System'], ...columns.map((column) => [title(column)])], ...rows];
}

function testNotes(sampling?: Sampling): string[] {
  if (!sampling || sampling.test === 'confidence') return [];
  const method = sampling.test === 'paired-bs' ? 'bootstrap resampling' : 'approximate randomisation';
  return [
    `Each system is compared with the baseline by paired ${method}, ${sampling.samples} times.`,
    `* marks p <= ${SIGNIFICANT}: a gap that chance would seldom give. The scores show which system is ahead.`,
    '',
  ];
}

export function report(names: string[], columns: Column[], plan: Plan): string {
  const wantsTable = names.length > 1 || (plan.format === 'latex' && !plan.scoreOnly);
  if (!wantsTable) return singleSystemReport(columns, plan);
  if (plan.format === 'json') return systemsJson(names, columns, plan);
  const table = systemsTable(names, columns, plan.width);
  const signatures = columns.map(
    ({ metric, context }) => ` - ${metric.name.padEnd(10)} ${signature(metric, context, plan.short)}`,
  );
  const notes = [...testNotes(plan.sampling), '-'.repeat(17), 'Metric signatures', '-'.repeat(17), ...signatures];
  if (plan.format === 'text') return [boxTable(table), '', ...notes].join('\n');
  return [latexTable(table), '', ...notes.map((note) => `% ${note}`.trimEnd())].join('\n');
}
