import { InvalidArgumentError, type Command } from 'commander';

/** A flag is another way to write one key of a command's schema, so the schema checks both. */
export interface Flag {
  flag: string;
  /** The key, with dots between its levels. */
  key: string;
  help: string;
  /** The default is text, or a switch if the flag takes no value. A list may be given more than once, and a file may not. */
  type?: 'number' | 'list' | 'file';
}

/** As commander gives them: by the flag's name in camel case. */
export type FlagValues = Record<string, string | string[] | boolean | undefined>;

export const text = (flag: string, key: string, help: string): Flag => ({ flag, key, help });
export const file = (flag: string, key: string, help: string): Flag => ({
  flag: `${flag} <file>`,
  key,
  help,
  type: 'file',
});
export const number = (flag: string, key: string, help: string): Flag => ({
  flag: `${flag} <n>`,
  key,
  help,
  type: 'number',
});

export const list = (flag: string, key: string, help: string): Flag => ({
  flag,
  key,
  help: `${help}; may be repeated`,
  type: 'list',
});

/** A second file would otherwise replace the first, unread. */
function onlyOnce(value: string, earlier?: string): string {
  if (earlier === undefined) return value;
  throw new InvalidArgumentError('It takes one file; join them, or list corpora under data.train in a YAML file.');
}

export function withFlags(command: Command, flags: Flag[]): Command {
  const collect = (value: string, earlier: string[] = []) => [...earlier, value];
  for (const { flag, help, type } of flags) {
    if (type === 'list') command.option(flag, help, collect);
    else if (type === 'file') command.option(flag, help, onlyOnce);
    else command.option(flag, help);
  }
  return command;
}
