import { exportOnnx, loadModel } from '@honyaku/core-transformer';
import type { ExportFlags } from '../cli/exchange.js';
import { loadPlugins } from '../plugins.js';

export async function exportCommand(folder: string, { out, direction, plugin = [] }: ExportFlags): Promise<void> {
  const techniques = await loadPlugins(
    plugin.map((name) => ({ name, folder: '.' })),
    { models: [folder] },
  );
  await exportOnnx(await loadModel(folder, { techniques }), out, { direction });
  console.error(`Wrote encoder.onnx, decoder.onnx, their settings and the tokenizers into ${out}.`);
}
