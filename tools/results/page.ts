import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { format, resolveConfig } from 'prettier';
import type { Tree } from '../../apps/trainer/src/config/from-flags.js';
import { readYamlFile } from '../../apps/trainer/src/config/yaml-file.js';
import { settingsHashOf } from '../../apps/trainer/src/experiment/file/settings-hash.js';
import { escapeMarkdown, markdown } from '../../apps/trainer/src/experiment/results/formats.js';
import type { Results } from '../../apps/trainer/src/experiment/results/results.js';
import { repository } from '../test-support.js';

export const PAGE = join(repository, 'docs/results.md');

const INTRODUCTION = `# Results

Each section is a recipe's outcome, as it came out. [Experiments](experiments.md) explains the columns and the tests of
significance. \`HONYAKU_DATA\` names a folder of corpora that \`honyaku data get\` fills.

The recipes ran on a shared machine, 2 cores of an AMD EPYC, so the training and translating times include waiting for
other work. CPU time is the better guide, and [performance](performance.md) has the figures for speed.

\`npm run results\` writes this page from \`recipes/results\`; do not edit it.`;

export interface Recipe {
  /** From the repository's root. */
  file: string;
  resultsPath: string;
  title: string;
  description?: string;
  settingsHash: string;
}

export function findRecipes(): Promise<Recipe[]> {
  const names = readdirSync(join(repository, 'recipes')).filter((name) => /\.ya?ml$/.test(name));
  const recipes = names.sort().map(async (name) => {
    const file = `recipes/${name}`;
    const tree: Tree & Partial<Recipe> = await readYamlFile(join(repository, file));
    const { title = name, description } = tree;
    const resultsPath = join(repository, 'recipes/results', `${parse(name).name}.json`);
    return { file, resultsPath, title, description, settingsHash: settingsHashOf(tree) };
  });
  return Promise.all(recipes);
}

export const readResults = (path: string) => JSON.parse(readFileSync(path, 'utf8')) as Results;

/** As the project's lint wants the file at `filepath`. */
export const formatted = async (text: string, filepath: string) =>
  format(text, { ...(await resolveConfig(filepath)), filepath });

function sectionOf({ file, resultsPath, title, description, settingsHash }: Recipe): string {
  const command = `From [its recipe](../${file}): \`npx honyaku experiment ${file}\``;
  if (!existsSync(resultsPath)) {
    return [`## ${escapeMarkdown(title)}`, escapeMarkdown(description ?? ''), '**Not run.**', command].join('\n\n');
  }
  const results = readResults(resultsPath);
  if (results.settingsHash !== settingsHash) {
    throw new Error(`${file} has changed since its results; run it, and give its folder to "npm run results --".`);
  }
  return `${markdown({ ...results, title, description }, 2)}\n${command}`;
}

export const resultsPage = (recipes: Recipe[]) =>
  formatted([INTRODUCTION, ...recipes.map(sectionOf)].join('\n\n'), PAGE);
