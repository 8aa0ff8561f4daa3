import { exportOnnx, ModelScorer } from '@honyaku/core-transformer';
import { expect, test } from 'vitest';
import { scoreExported } from '../../core-transformer/test/exported.js';
import { dev, newPath, randomModel } from '../../core-transformer/test/support.js';
import syncSyntax from '../src/index.js';

test('a model with heads that parse is exported, and its graphs run those heads', async () => {
  const model = randomModel({}, [syncSyntax]);
  // Fresh blocks add so little that a fault in attention would hardly show.
  for (const [name, { data }] of Object.entries<any>(model.weights))
    if (/(output|form)\.weight$/.test(name)) data.set(data.map((x) => 10 * x));
  const [folder, pairs] = [newPath(), dev.slice(0, 2)];
  await exportOnnx(model, folder);
  const scorer = new ModelScorer(model, { threads: 1 });
  const expected = await scorer.score(pairs).finally(() => scorer.dispose());
  const found = await scoreExported(folder, model.network, pairs);
  found.forEach((total, i) => expect(total).toBeCloseTo(expected[i].logProbability, 3));
});
