title: Paraphrasing rare target words on tanaka
description: >
  A tiny word-level model with 2,000 words a side, trained for 500 steps on the 50,000 pairs of tanaka. The paraphrases
  come from the corpus itself, by pivoting. Of the 12 settings of Sekizawa et al., the second row has the one that
  leaves the fewest rare tokens in the training text: words and phrases, unlimited passes, chosen by the bigram model.
languages: ja-en
data:
  train: { source: $HONYAKU_DATA/tanaka/train.ja.gz, target: $HONYAKU_DATA/tanaka/train.en.gz }
  dev: { source: $HONYAKU_DATA/tanaka/dev.ja, target: $HONYAKU_DATA/tanaka/dev.en }
tests:
  test: { source: $HONYAKU_DATA/tanaka/test.ja, target: $HONYAKU_DATA/tanaka/test.en }
# Any other tokeniser would cut <unk> in three.
scoring: { tokenize: none, metrics: [bleu, chrf] }
vocabulary: { unit: words, size: 2000 }
model: { preset: tiny }
training: { maxSteps: 500, validateEvery: 500, average: 1 }
variants:
  - name: none
  - name: rewritten
    data: { rareWords: { phrases: true, passes: unlimited } }
