import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateDialogues } from '@honyaku/corpus';
import { cacheStandInBert } from '../stand-in-bert.js';
import { run } from './run.js';
import { repository } from './workspaces.js';

/** The optional peer, which these packages' READMEs say to install. */
function linkTransformers(app: string): void {
  const scope = 'node_modules/@huggingface';
  mkdirSync(join(app, scope));
  symlinkSync(join(repository, scope, 'transformers'), join(app, scope, 'transformers'));
}

/** By package: what its README's example expects the user to have. Tiny models stand for those that it would download. */
export const standIns: Partial<Record<string, (app: string, cache: string) => unknown>> = {
  async paraphrase(app, cache) {
    linkTransformers(app);
    writeFileSync(join(app, 'ja.vec'), '時期 1 0\n日 1 0\n');
    await cacheStandInBert(cache);
  },

  async pretrained(app) {
    linkTransformers(app);
    const model = join(app, 'Xenova/m2m100_418M');
    mkdirSync(model, { recursive: true });
    const models = join(repository, 'packages/pretrained/test/models.tar.gz');
    await run(model, ['tar', '-xzf', models, '--strip-components=2', './m2m100']);
  },

  trainer(app) {
    for (const [name, dialogues] of Object.entries({ train: 4, test: 1 })) {
      const records = generateDialogues({ dialogues, seed: dialogues });
      writeFileSync(join(app, `${name}.ja`), records.map(({ source }) => `${source}\n`).join(''));
      writeFileSync(join(app, `${name}.en`), records.map(({ target }) => `${target}\n`).join(''));
    }
  },
};
