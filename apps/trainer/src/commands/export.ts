import { exportOnnx } from '@honyaku/core-transformer';
import type { ExportFlags } from '../cli/exchange.js';
import { loadFlagged, loadModelWith } from '../plugins.js';

export async function exportCommand(folder: string, { out, direction, plugin = [] }: ExportFlags): Promise<void> {
  const model = await loadModelWith(folder, await loadFlagged(plugin));
  await exportOnnx(model, out, { direction });
  console.error(`Wrote encoder.onnx, decoder.onnx, their settings and the tokenizers into ${out}.`);
}
