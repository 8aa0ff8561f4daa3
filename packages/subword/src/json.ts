import { HonyakuError } from '@honyaku/common';

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function damaged(problem: string, cause?: unknown): HonyakuError {
  return new HonyakuError('model', `The tokenizer file is damaged: ${problem}; restore it from a copy.`, { cause });
}
