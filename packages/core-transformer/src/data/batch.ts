import { HonyakuError } from '@honyaku/common';
import type { HostTensors } from '@honyaku/engine';
import type { Pass, Side } from '../model/architecture.js';
import type { Network } from '../model/network.js';
import { MAX_POSITIONS } from '../model/shape.js';
import { total } from '../total.js';
import type { Example } from './example.js';
import { layOut, perToken } from './layout.js';

/** The little of a network that batching reads. */
export interface BatchingNetwork extends Pick<Network, 'features' | 'passes' | 'shape'> {
  tokenizers: Record<Side, { bosId: number; eosId: number }>;
}

function prefixOf(example: Example, pass: Pass): number[] {
  return (pass.role === 'encoder' && example.prefixes[pass.sequence]) || [];
}

/** How many rows an example takes in a pass: any prefix, its tokens, and the start or end token. */
export function rowCount(example: Example, pass: Pass): number {
  const ids = example.sequences[pass.sequence] as ArrayLike<number> | undefined;
  if (!ids) {
    throw new HonyakuError(
      'option',
      `The pass "${pass.name}" reads "${pass.sequence}"; add it in the plug-in's annotate.`,
    );
  }
  const rows = prefixOf(example, pass).length + ids.length + 1;
  if (rows <= MAX_POSITIONS) return rows;
  throw new HonyakuError(
    'input',
    `A ${pass.sequence} has ${rows} tokens, over the limit of ${MAX_POSITIONS}; split it.`,
  );
}

/** Each feature of the pass's sequence for every row, and whether the row has one. `rows` counts each example's. */
export function featureInputs(
  { features }: BatchingNetwork,
  pass: Pass,
  examples: Example[],
  rows: number[],
): HostTensors {
  const allRows = total(rows);
  const inputs: HostTensors = {};
  for (const [name, { sequence, type }] of Object.entries(features)) {
    if (sequence !== pass.sequence) continue;
    const values = type === 'float' ? new Float32Array(allRows) : new Int32Array(allRows);
    const present = new Float32Array(allRows);
    let start = 0;
    examples.forEach((example, index) => {
      const given = example.features[name] as Example['features'][string] | undefined;
      const offset = prefixOf(example, pass).length;
      const tokens = (example.sequences[sequence] as ArrayLike<number> | undefined)?.length;
      if (typeof given === 'object' && given.length !== tokens) {
        const message = `The feature "${name}" has ${given.length} values; give one for each of the ${tokens} tokens.`;
        throw new HonyakuError('input', message);
      }
      for (let row = 0; row < rows[index]; row++) {
        const value = typeof given === 'object' ? given[row - offset] : given;
        if (value === null || value === undefined) continue;
        values[start + row] = type === 'position' ? value + offset : value;
        present[start + row] = 1;
      }
      start += rows[index];
    });
    inputs[`${pass.name}/feature/${name}`] = perToken(pass.name, values);
    inputs[`${pass.name}/present/${name}`] = perToken(pass.name, present);
  }
  return inputs;
}

function passInputs(network: BatchingNetwork, pass: Pass, examples: Example[], multiple: number): HostTensors {
  const { bosId, eosId } = network.tokenizers[pass.language];
  const rows = examples.map((example) => rowCount(example, pass));
  const ended = new Int32Array(total(rows)).fill(eosId);
  const started = new Int32Array(ended.length).fill(bosId);
  let start = 0;
  examples.forEach((example, index) => {
    const prefix = prefixOf(example, pass);
    ended.set(prefix, start);
    ended.set(example.sequences[pass.sequence], start + prefix.length);
    started.set(example.sequences[pass.sequence], start + 1);
    start += rows[index];
  });
  const longest = rows.reduce((most, count) => Math.max(most, count));
  return {
    ...layOut(pass.name, rows, Math.ceil(longest / multiple) * multiple, network.shape.heads),
    ...featureInputs(network, pass, examples, rows),
    [`${pass.name}/ids`]: perToken(pass.name, pass.role === 'encoder' ? ended : started),
    [`${pass.name}/targets`]: perToken(pass.name, ended),
  };
}

/** The inputs of the given passes for a batch. Attention's grids are padded to a multiple of `multiple`. */
export function batchInputs(
  network: BatchingNetwork,
  examples: Example[],
  passes = network.passes,
  multiple = 1,
): HostTensors {
  return Object.fromEntries(passes.flatMap((pass) => Object.entries(passInputs(network, pass, examples, multiple))));
}
