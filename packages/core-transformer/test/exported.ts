import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InferenceSession, Tensor } from 'onnxruntime-node';

/** Forced decoding of a padded batch, with ONNX Runtime alone. */
export async function scoreExported(folder, { tokenizers }, batch) {
  const settings = JSON.parse(readFileSync(join(folder, 'settings.json'), 'utf8'));
  const [encoder, decoder] = await Promise.all(
    ['encoder', 'decoder'].map((name) => InferenceSession.create(join(folder, `${name}.onnx`))),
  );
  const run = async (session, inputs) =>
    Object.fromEntries(Object.entries(await session.run(inputs)).map(([name, value]) => [name.slice(7), value]));
  const [sources, targets] = ['source', 'target'].map((side) =>
    batch.map((pair) => [...tokenizers[side].encode(pair[side]), settings[side].endId]),
  );
  const length = Math.max(...sources.map((ids) => ids.length));
  const padded = sources.flatMap((ids) => Array.from({ length }, (_, i) => ids[i] ?? settings.source.padId));
  const state = await run(encoder, { ids: new Tensor('int32', padded, [batch.length, length]) });
  const totals = batch.map(() => 0);
  for (let step = 0; targets.some((ids) => step < ids.length); step++) {
    const ids = new Tensor(
      'int32',
      targets.map((ids) => ids[step - 1] ?? settings.target.startId),
    );
    const { logProbabilities, ...past } = await run(decoder, { ids, ...state });
    Object.assign(state, past);
    targets.forEach((ids, i) => (totals[i] += logProbabilities.data[i * tokenizers.target.size + ids[step]] ?? 0));
  }
  await Promise.all([encoder.release(), decoder.release()]);
  return totals;
}
