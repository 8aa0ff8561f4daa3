export type ErrorCode =
  /** A file or folder cannot be read or written. */
  | 'file'
  /** Text or records that cannot be used as given. */
  | 'input'
  /** A wrong option or configuration. */
  | 'option'
  /** A damaged or unsupported model, tokenizer or checkpoint. */
  | 'model'
  /** A function of tensors that the engine cannot run. */
  | 'graph'
  /** A device that was asked for is missing. */
  | 'device'
  /** A device has too little memory for the work. */
  | 'memory'
  /** An outside translator failed, or its reply cannot be used. */
  | 'translator'
  /** A run cannot start or go on. */
  | 'training';

/** A failure that the user can mend. Its message is one line that names the cause and the cure. */
export class HonyakuError extends Error {
  override readonly name = 'HonyakuError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Each package carries its own copy of the class, so `instanceof` would miss the others'. */
export function isHonyakuError(error: unknown): error is HonyakuError {
  return error instanceof Error && error.name === 'HonyakuError';
}

const fileProblems: Record<string, string> = {
  ENOENT: 'it does not exist; check the path',
  ENOTDIR: 'part of the path is a file, not a folder; check the path',
  EEXIST: 'a file of that name is in the way; choose another path',
  EISDIR: 'it is a folder; name a file',
  EACCES: 'permission denied; check its owner and mode',
  EROFS: 'the disk is read-only; choose another path',
  ENOSPC: 'the disk is full; free some space and run the same command again',
  EDQUOT: 'the disk quota is used up; free some space and run the same command again',
  EFBIG: 'it would pass the limit on file size; raise the limit and run the same command again',
  Z_BUF_ERROR: 'the gzip data ends early; copy or download it again',
  Z_DATA_ERROR: 'it is not valid gzip; copy it again, or drop the .gz from its name',
};

/** Words a failure of the file system for the user. Any other error is returned as it is. */
export function explainFileError(error: unknown, action: 'read' | 'write', path: string): unknown {
  if (!(error instanceof Error) || !('errno' in error) || !('code' in error)) return error;
  const problem = fileProblems[String(error.code)] ?? error.message;
  return new HonyakuError('file', `Cannot ${action} ${path}: ${problem}.`, { cause: error });
}

/** Runs a step on a path, and words any failure of the file system for the user. */
export async function onFile<Result>(action: 'read' | 'write', path: string, step: () => Promise<Result>) {
  try {
    return await step();
  } catch (error) {
    throw explainFileError(error, action, path);
  }
}
