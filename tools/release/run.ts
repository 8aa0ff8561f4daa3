import { execFile } from 'node:child_process';
import { delimiter } from 'node:path';
import { promisify } from 'node:util';

// npm hands its own settings to scripts, and they would point each install back at the checkout. So would the PATH that
// it gives them, on which a command that a package fails to install would still be found.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_config_(local_prefix|allow_scripts)/.test(name),
);
const PATH = process.env.PATH?.split(delimiter).filter((folder) => !folder.endsWith('node_modules/.bin'));
const outside = { ...Object.fromEntries(inherited), PATH: PATH?.join(delimiter) };

/** Runs a command as a user with no checkout would, and gives its output. A failure quotes both streams. */
export async function run(cwd: string, [command, ...args]: string[], variables: NodeJS.ProcessEnv = {}) {
  // npm reads its variables in either case, so an inherited one in capitals would rival one given here.
  const kept = Object.entries(outside).filter(([name]) => !(name.toLowerCase() in variables));
  const env = { ...Object.fromEntries(kept), ...variables };
  try {
    return (await promisify(execFile)(command, args, { cwd, env })).stdout;
  } catch (error) {
    (error as Error).message += (error as { stdout: string }).stdout;
    throw error;
  }
}
