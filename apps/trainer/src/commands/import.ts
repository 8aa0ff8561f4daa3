import { importMarian } from '@honyaku/core-transformer';
import type { ImportFlags } from '../cli/exchange.js';

export async function importCommand(name: string, { out, ...options }: ImportFlags): Promise<void> {
  const onDownload = (file: string) => console.error(`Downloading ${file}`);
  const { parameters, languageTokens } = await importMarian(name, out, { ...options, onDownload });
  console.error(`Imported ${parameters.toLocaleString('en')} parameters into ${out}.`);
  if (languageTokens.length > 0) {
    console.error(
      `Start each line with its target language, or import with --language-token: ${languageTokens.join(' ')}`,
    );
  }
}
