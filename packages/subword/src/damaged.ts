import { HonyakuError } from '@honyaku/common';

export function damaged(problem: string, cause?: unknown): HonyakuError {
  return new HonyakuError('model', `The tokenizer file is damaged: ${problem}; restore it from a copy.`, { cause });
}
