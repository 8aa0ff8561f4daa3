import { HonyakuError, isHonyakuError } from '@honyaku/common';

/** Runs a step, and starts the message of any mistake that it finds with the place in the file. */
export async function within<Result>(place: string, step: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await step();
  } catch (error) {
    throw isHonyakuError(error) ? new HonyakuError(error.code, `${place}: ${error.message}`, { cause: error }) : error;
  }
}

export const placeOfRow = (file: string, name: string) => `${file}: variant "${name}"`;
export const placeOfTest = (file: string, name: string) => `${file}: test set "${name}"`;
