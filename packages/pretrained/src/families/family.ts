import type { Encodes, SearchVocabulary } from '@honyaku/core-transformer';

/** How a model is told which way to translate. */
export interface Framing {
  /** A line as the source tokenizer should get it. */
  address(line: string): string;
  /** The encoder's whole input, given a sentence's ids. */
  wrap(ids: number[]): number[];
  /** The decoder's input before the first word: its start token, and perhaps the target language. */
  prompt: number[];
}

/** What differs between kinds of model: their tokenizers, and how they name languages. */
export interface Family {
  source: Encodes;
  target: { encode(text: string): number[]; decode(ids: number[]): string };
  vocabulary: SearchVocabulary;
  /** Refuses a direction that the model lacks, or none where it needs one. */
  framing(direction?: string): Framing;
}
