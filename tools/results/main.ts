// npm run results -- [FOLDER...]: takes in the results of recipes that ran into those folders, and writes docs/results.md.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findRecipes, formatted, PAGE, readResults, resultsPage } from './page.js';

const recipes = await findRecipes();
for (const folder of process.argv.slice(2)) {
  const results = readResults(join(folder, 'results.json'));
  const recipe = recipes.find(({ settingsHash }) => settingsHash === results.settingsHash);
  if (!recipe) throw new Error(`No recipe has the settings that ${folder} was run with; run the recipe as it is now.`);
  writeFileSync(recipe.resultsPath, await formatted(JSON.stringify(results), recipe.resultsPath));
}
writeFileSync(PAGE, await resultsPage(recipes));
