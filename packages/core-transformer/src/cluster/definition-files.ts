import { mkdtempDisposable, readdir, readFile, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Technique } from '../model/plugin.js';
import { writeWhole } from '../storage/files.js';
import { loadDefinition, saveDefinition, type Definition } from '../storage/model-folder.js';

// A network travels between ranks as the files of its model folder, so they need no file system in common.

async function inScratchFolder<Result>(action: (folder: string) => Promise<Result>): Promise<Result> {
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'honyaku-rank-'));
  return await action(scratch.path);
}

export function definitionToFiles(definition: Definition): Promise<Record<string, Uint8Array>> {
  return inScratchFolder(async (folder) => {
    await saveDefinition(folder, definition);
    const files: Record<string, Uint8Array> = {};
    for (const name of await readdir(folder, { recursive: true })) {
      if ((await stat(join(folder, name))).isFile()) files[name] = await readFile(join(folder, name));
    }
    return files;
  });
}

export function definitionFromFiles(files: Record<string, Uint8Array>, techniques: readonly Technique[]) {
  return inScratchFolder(async (folder) => {
    for (const [name, bytes] of Object.entries(files)) await writeWhole(join(folder, name), bytes);
    return loadDefinition(folder, techniques);
  });
}
