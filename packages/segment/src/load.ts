import { explainFileError, HonyakuError } from '@honyaku/common';
import { decodeDictionary } from './dictionary/format.js';
import { Segmenter } from './segmenter.js';

let loaded: Segmenter | undefined;

/** The same place from src and from dist, written in the form by which bundlers find assets. */
const packagedDictionary = () => new URL('../dist/ipadic.bin', import.meta.url);

/** Node's file system, reached without an import so that bundles for a browser need no shim. */
const fileSystem = () => globalThis.process?.getBuiltinModule?.('node:fs');

/** In Node, reads the dictionary on first use. In a browser, it works once `loadSegmenter` has finished. */
export function loadSegmenterSync(): Segmenter {
  if (loaded) return loaded;
  const files = fileSystem();
  if (!files) throw new HonyakuError('option', 'The Japanese dictionary is not loaded; await loadSegmenter() first.');
  try {
    return (loaded = new Segmenter(decodeDictionary(files.readFileSync(packagedDictionary()))));
  } catch (error) {
    throw explainFileError(error, 'read', packagedDictionary().pathname);
  }
}

/** Loads the dictionary once. A browser fetches it from the package, or from `url` if you serve ipadic.bin yourself. */
export async function loadSegmenter(url?: string | URL): Promise<Segmenter> {
  if (loaded || (url === undefined && fileSystem())) return loadSegmenterSync();
  const address = url ?? packagedDictionary();
  const cure = "serve @honyaku/segment's dist/ipadic.bin and give its address to loadSegmenter";
  try {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`status ${response.status}`);
    const bytes = new Uint8Array(await response.arrayBuffer());
    return (loaded ??= new Segmenter(decodeDictionary(bytes)));
  } catch (cause) {
    const message = `Cannot load the Japanese dictionary from ${String(address)} (${(cause as Error).message}); ${cure}.`;
    throw new HonyakuError('file', message, { cause });
  }
}
