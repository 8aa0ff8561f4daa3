import type { HostTensor, HostTensors, Placement, Tensor, Tensors } from '@honyaku/engine';
import { total } from '../total.js';

/** Added to a score to hide its key. It is finite, so that a row with every key hidden gives no NaN. */
export const HIDDEN = -1e9;

/** Where a pass's flat rows `[tokens, ...]` lie among the sentences of a batch. */
export interface Layout {
  /** Each token's place in its sentence, `[tokens]`. */
  positions: Tensor;
  /** Each token's sentence, `[tokens]`. */
  sentenceOfToken: Tensor;
  /** For `toGrid` and `fromGrid`, between `[tokens, width]` and `[sentence, length, width]`. */
  bySentence: Placement;
  /** The same, between `[tokens, head, width]` and `[sentence, head, length, width]`. */
  byHead: Placement;
  /** 1 for a token and 0 for padding, `[sentence, length]`. */
  mask: Tensor;
  /** Hides padding from attention, `[sentence, 1, 1, length]`. */
  paddingBias: Tensor;
  /** Hides the future from attention, `[length, length]`. */
  futureBias: Tensor;
  /** A cheaper way than `byHead` from rows `[tokens, width]` to `[sentence, head, length, headWidth]`, if there is one. */
  splitHeads?(rows: Tensor): Tensor;
  /** And back. */
  joinHeads?(grid: Tensor): Tensor;
}

export function layoutOf(inputs: Tensors, pass: string): Layout {
  const input = (name: string) => inputs[`${pass}/${name}`];
  return {
    positions: input('positions'),
    sentenceOfToken: input('sentenceOfToken'),
    bySentence: { rowOfCell: input('tokenOfCell'), cellOfRow: input('cellOfToken') },
    byHead: { rowOfCell: input('headOfCell'), cellOfRow: input('cellOfHead') },
    mask: input('mask'),
    paddingBias: input('paddingBias'),
    futureBias: input('futureBias'),
  };
}

/** A value for each of a pass's tokens. */
export function perToken(pass: string, data: HostTensor['data']): HostTensor {
  return { data, shape: [data.length], axes: [`${pass}/tokens`] };
}

/** The inputs that `layoutOf` reads, for sentences of the given lengths in a grid `length` wide. */
export function layOut(pass: string, lengths: number[], length: number, heads: number): HostTensors {
  const sentences = lengths.length;
  const tokens = total(lengths);
  const [positions, sentenceOfToken, cellOfToken] = [0, 1, 2].map(() => new Int32Array(tokens));
  const tokenOfCell = new Int32Array(sentences * length).fill(tokens);
  const cellOfHead = new Int32Array(tokens * heads);
  const headOfCell = new Int32Array(sentences * heads * length).fill(tokens * heads);
  const mask = new Float32Array(sentences * length);
  let token = 0;
  lengths.forEach((count, sentence) => {
    for (let position = 0; position < count; position++, token++) {
      positions[token] = position;
      sentenceOfToken[token] = sentence;
      cellOfToken[token] = sentence * length + position;
      tokenOfCell[cellOfToken[token]] = token;
      mask[cellOfToken[token]] = 1;
      for (let head = 0; head < heads; head++) {
        const cell = (sentence * heads + head) * length + position;
        cellOfHead[token * heads + head] = cell;
        headOfCell[cell] = token * heads + head;
      }
    }
  });
  const futureBias = new Float32Array(length * length);
  for (let query = 0; query < length; query++)
    futureBias.fill(HIDDEN, query * length + query + 1, (query + 1) * length);

  const lengthAxis = `${pass}/length`;
  const grid = (data: HostTensor['data'], ...between: number[]) => ({
    data,
    shape: [sentences, ...between, length],
    axes: ['sentences', ...between.map(() => undefined), lengthAxis],
  });
  return {
    [`${pass}/positions`]: perToken(pass, positions),
    [`${pass}/sentenceOfToken`]: perToken(pass, sentenceOfToken),
    [`${pass}/cellOfToken`]: perToken(pass, cellOfToken),
    [`${pass}/cellOfHead`]: { ...perToken(pass, cellOfHead), shape: [tokens, heads] },
    [`${pass}/tokenOfCell`]: grid(tokenOfCell),
    [`${pass}/headOfCell`]: grid(headOfCell, heads),
    [`${pass}/mask`]: grid(mask),
    [`${pass}/paddingBias`]: grid(
      mask.map((present) => (present ? 0 : HIDDEN)),
      1,
      1,
    ),
    [`${pass}/futureBias`]: { data: futureBias, shape: [length, length], axes: [lengthAxis, lengthAxis] },
  };
}
