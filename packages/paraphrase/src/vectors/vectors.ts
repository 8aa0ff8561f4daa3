export interface WordVectors {
  readonly dimensions: number;
  /** Nothing, if the word is unknown and has no subwords to stand for it. */
  vector(word: string): Float32Array | undefined;
  close(): void;
}

/** 0 if either vector is missing or zero. */
export function cosine(a: Float32Array | undefined, b: Float32Array | undefined): number {
  if (!a || !b) return 0;
  let [ab, aa, bb] = [0, 0, 0];
  for (let i = 0; i < a.length; i++) {
    ab += a[i] * b[i];
    aa += a[i] * a[i];
    bb += b[i] * b[i];
  }
  return ab / Math.sqrt(aa * bb) || 0;
}
