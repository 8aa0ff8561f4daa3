title: Paraphrasing rare target words, at the scale of Sekizawa et al.
description: >
  Their table of 12 settings. With an attentional RNN they report BLEU 20.63 and 1,489 unknown outputs for no rewriting,
  and 20.71 and 1,231 for words, two passes and the language model (a paraphrase weight of 0); every other setting
  scores lower. ASPEC names your folder of train.ja and train.en (their 827,503 pairs), dev.ja, dev.en, test.ja and
  test.en, with the English tokenised and lower-cased. PPDB names an English PPDB file with both words and phrases. The
  model's size and budget are this recipe's own.
languages: ja-en
data:
  train: { source: $ASPEC/train.ja, target: $ASPEC/train.en }
  dev: { source: $ASPEC/dev.ja, target: $ASPEC/dev.en }
tests:
  test: { source: $ASPEC/test.ja, target: $ASPEC/test.en }
scoring: { tokenize: none }
preparation: { source: [mecab] }
vocabulary: { unit: words, size: 30000 }
model: { preset: base }
training: { maxSteps: 50000 }
variants:
  - name: none
  - name: words
    data: { rareWords: { table: $PPDB } }
    grid: &settings { data.rareWords.passes: [1, 2, unlimited], data.rareWords.paraphraseWeight: [0, 1] }
  - name: phrases
    data: { rareWords: { table: $PPDB, phrases: true, innerBigrams: false } }
    grid: *settings
