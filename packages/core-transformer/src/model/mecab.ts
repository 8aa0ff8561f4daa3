import { loadSegmenterSync } from '@honyaku/segment';
import type { WordEnds } from '@honyaku/subword';

/** The segmenter refuses very long texts. A line that is longer than this is far too long for a model anyway. */
const STRETCH = /[^]{1,100000}/gu;

/** Where MeCab's words end. The dictionary is read at the first call. */
export const mecab: WordEnds = (text) =>
  [...text.matchAll(STRETCH)].flatMap(({ 0: stretch, index }) =>
    loadSegmenterSync()
      .words(stretch)
      .map(({ end }) => index + end),
  );
