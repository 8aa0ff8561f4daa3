import { isAbsolute, join } from 'node:path';

/** Makes a relative path start from `folder`. */
export const rebase = (path: string, folder: string) => (isAbsolute(path) ? path : join(folder, path));
