title: Paraphrasing rare target words on tanaka
description: >
  A tiny word-level model with 2,000 words a side, trained for 1,000 steps on the 50,000 pairs of tanaka, under the 12
  settings of Sekizawa et al. and with no rewriting. The paraphrases come from the corpus itself, by pivoting. The best
  setting is the one with the highest BLEU on dev; read only that row and "none" on test.
languages: ja-en
data:
  train: { source: $HONYAKU_DATA/tanaka/train.ja.gz, target: $HONYAKU_DATA/tanaka/train.en.gz }
  dev: &dev { source: $HONYAKU_DATA/tanaka/dev.ja, target: $HONYAKU_DATA/tanaka/dev.en }
tests:
  dev: *dev
  test: { source: $HONYAKU_DATA/tanaka/test.ja, target: $HONYAKU_DATA/tanaka/test.en }
# Any other tokeniser would cut <unk> in three.
scoring: { tokenize: none, metrics: [bleu, chrf] }
vocabulary: { unit: words, size: 2000 }
model: { preset: tiny }
training: { maxSteps: 1000, validateEvery: 1000, average: 1 }
variants:
  - name: none
  - name: words
    data: { rareWords: {} }
    grid: &settings { data.rareWords.passes: [1, 2, unlimited], data.rareWords.paraphraseWeight: [0, 1] }
  - name: phrases
    data: { rareWords: { phrases: true } }
    grid: *settings
