// npm installs a git URL as one package, the top one, and would ask the registry for the others. So when npm builds a
// clone for that, they are copied to where the command finds them, inside what npm then packs.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { publishedPackages, repository } from './workspaces.js';

// npm sets this only in such a clone. In a checkout, the copies would hide every later build.
if (process.env._PACOTE_NO_PREPARE_) {
  for (const { name, folder, files } of publishedPackages().filter(({ folder }) => folder.startsWith('packages'))) {
    for (const file of ['package.json', 'LICENSE', ...files]) {
      cpSync(join(repository, folder, file), join(repository, 'apps/node_modules', name, file), { recursive: true });
    }
  }
}
