import { join } from 'node:path';
import { HonyakuError } from '@honyaku/common';
import { findPass, passesBefore, type Direction } from '../model/architecture.js';
import type { Model, Network } from '../model/network.js';
import { MAX_POSITIONS } from '../model/shape.js';
import { directionFor } from '../search/inference.js';
import { writeWhole } from '../storage/files.js';
import { fillNewFolder } from './new-folder.js';
import { decoderGraph, encoderGraph } from './onnx-graphs.js';

/** The graphs take token ids and nothing else, so whatever a technique adds to an example could not reach them. */
function exportablePasses(network: Network, direction: Direction) {
  const refuse = (cause: string) =>
    new HonyakuError('model', `Cannot export this model: ${cause}; run it with Honyaku, or train one without that.`);
  network.plugins.forEach((plugin, index) => {
    const inputs = plugin.annotatesForLosses ? ['carry'] : ['annotate', 'carry', 'features'];
    if (!inputs.some((hook) => hook in plugin)) return;
    throw refuse(`the technique "${network.techniques[index].technique.name}" gives it inputs besides the text`);
  });
  const decoder = findPass(network.passes, direction.pass);
  const [encoder, ...others] = passesBefore(network.passes, decoder);
  if (others.length === 0 && encoder?.role === 'encoder' && encoder.sequence === direction.input)
    return { encoder, decoder };
  throw refuse(`a technique makes ${direction.name} more than one encoder and one decoder`);
}

/** Writes the files with which ONNX Runtime alone can translate in one direction. The default is the first. */
export async function exportOnnx(model: Model, out: string, options: { direction?: string } = {}): Promise<void> {
  const { network } = model;
  const direction = directionFor(network, options);
  const passes = exportablePasses(network, direction);
  const [source, target] = [passes.encoder, passes.decoder].map(({ language }) => network.tokenizers[language]);
  const settings = {
    direction: direction.name,
    maxPositions: MAX_POSITIONS,
    source: { padId: source.padId, endId: source.eosId },
    target: {
      startId: target.bosId,
      endId: target.eosId,
      bannedIds: [...target.reserved.values()].filter((id) => id !== target.eosId),
    },
  };
  await fillNewFolder(out, async (draft) => {
    await writeWhole(join(draft, 'encoder.onnx'), encoderGraph(model, passes));
    await writeWhole(join(draft, 'decoder.onnx'), decoderGraph(model, passes));
    await writeWhole(join(draft, 'source-tokenizer.json'), source.serialize());
    await writeWhole(join(draft, 'target-tokenizer.json'), target.serialize());
    await writeWhole(join(draft, 'settings.json'), `${JSON.stringify(settings, null, 2)}\n`);
  });
}
