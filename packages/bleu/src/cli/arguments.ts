// sacreBLEU's flags follow Python's argparse: `-tok` is one flag, and `-m` and `-i` take every word up to the next.
// Neither commander nor node:util can read those.
import { HonyakuError } from '@honyaku/common';

export interface Flag {
  short?: string;
  help: string;
  /** Without this, the flag is a switch. */
  takes?: 'number' | 'text' | readonly string[];
  many?: true;
}

type One<Takes> = Takes extends 'number' ? number : Takes extends readonly (infer Choice)[] ? Choice : string;
type Value<F extends Flag> = F extends { takes: infer Takes }
  ? F extends { many: true }
    ? One<Takes>[]
    : One<Takes>
  : true;
export type Values<Flags extends Record<string, Flag>> = { [Name in keyof Flags]?: Value<Flags[Name]> };

export const mistake = (message: string) => new HonyakuError('option', message);
const looksLikeFlag = (word: string) => /^-[^\d.]/.test(word);

function convert(spelling: string, { takes, many }: Flag, word: string): string | number {
  if (takes === 'number') {
    if (word.trim() !== '' && Number.isFinite(Number(word))) return Number(word);
    throw mistake(`${spelling} needs a number, not "${word}".`);
  }
  if (typeof takes !== 'object' || takes.includes(word)) return word;
  const hint = many ? ', and put the reference files before it' : '';
  throw mistake(`${spelling} does not take "${word}"; choose from ${takes.join(', ')}${hint}.`);
}

/** Finds the flag in `--name`, `--name=value`, `-short`, `-xVALUE`, or an unambiguous start of a long name. */
function identify(word: string, flags: Record<string, Flag>, refusals: Record<string, string>) {
  const [spelling] = word.split('=', 1);
  const attached = spelling === word ? undefined : word.slice(spelling.length + 1);
  if (Object.hasOwn(refusals, spelling)) throw mistake(`${spelling} is not supported: ${refusals[spelling]}.`);
  const names = Object.keys(flags);
  const exact = names.find((name) => spelling === `--${name}` || spelling === flags[name].short);
  if (exact) return { name: exact, spelling, attached };
  const completions = names.filter((name) => spelling.length > 2 && `--${name}`.startsWith(spelling));
  if (completions.length === 1) return { name: completions[0], spelling, attached };
  if (completions.length > 1) throw mistake(`${spelling} could be --${completions.join(' or --')}; write it in full.`);
  const letter = names.find((name) => flags[name].takes === 'number' && flags[name].short === word.slice(0, 2));
  if (letter && /^-.\d/.test(word)) return { name: letter, spelling: word.slice(0, 2), attached: word.slice(2) };
  throw mistake(`There is no option ${spelling}; --help lists them all.`);
}

/** `refusals` gives the reason for each flag that users may expect but that does not exist here. */
export function parseArguments<Flags extends Record<string, Flag>>(
  argv: readonly string[],
  flags: Flags,
  refusals: Record<string, string>,
): { values: Values<Flags>; positionals: string[] } {
  const values: Record<string, unknown> = {};
  const positionals: string[] = [];
  for (let i = 0; i < argv.length;) {
    const word = argv[i++];
    if (word === '--') {
      positionals.push(...argv.slice(i));
      break;
    }
    if (!looksLikeFlag(word)) {
      positionals.push(word);
      continue;
    }
    const { name, spelling, attached } = identify(word, flags, refusals);
    const flag = flags[name];
    if (!flag.takes) {
      if (attached !== undefined) throw mistake(`${spelling} takes no value; drop "=${attached}".`);
      values[name] = true;
      continue;
    }
    const words = attached === undefined ? [] : [attached];
    const most = flag.many && attached === undefined ? Infinity : 1;
    while (words.length < most && i < argv.length && !looksLikeFlag(argv[i])) words.push(argv[i++]);
    if (words.length === 0) throw mistake(`${spelling} needs a value; --help shows which.`);
    const converted = words.map((value) => convert(spelling, flag, value));
    values[name] = flag.many ? [...((values[name] as unknown[] | undefined) ?? []), ...converted] : converted[0];
  }
  return { values: values as Values<Flags>, positionals };
}
