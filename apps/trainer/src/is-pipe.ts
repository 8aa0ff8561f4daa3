import { existsSync, statSync } from 'node:fs';

/** Whether a path, such as `/dev/stdin` or a shell's `<(…)`, gives its bytes only once. */
export const isPipe = (path: string) => existsSync(path) && !statSync(path).isFile();
