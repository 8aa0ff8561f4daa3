title: Dual learning and reconstruction on tanaka
description: >
  The four rows of Morishita et al. in both directions, with the tiny model on the 50,000 pairs of tanaka. Every model
  takes 1,000 steps under one learning-rate schedule, and reconstruction starts after 600 of them. Each dual row is one
  model in both tables, and its time covers both directions. The study trained on 0.2 million TED pairs for 250,000
  steps, and reports these BLEU scores for the four rows in order. English to German: 25.57, 28.04, 29.38 and 29.55.
  German to English: 30.77, 33.72, 34.78 and 34.83. English to French: 39.79, 41.99, 42.86 and 43.46. French to English:
  37.74, 40.62, 42.14 and 42.42. The rescored row searches the same model, and is not in the study.
languages: ja-en
data:
  train: { source: $HONYAKU_DATA/tanaka/train.ja.gz, target: $HONYAKU_DATA/tanaka/train.en.gz }
  dev: { source: $HONYAKU_DATA/tanaka/dev.ja, target: $HONYAKU_DATA/tanaka/dev.en }
tests:
  into English: { source: $HONYAKU_DATA/tanaka/test.ja, target: $HONYAKU_DATA/tanaka/test.en }
  into Japanese: { source: $HONYAKU_DATA/tanaka/test.en, target: $HONYAKU_DATA/tanaka/test.ja, languages: en-ja }
scoring: { tokenize: none }
model: { preset: tiny }
training: { maxSteps: 1000 }
variants:
  - name: ja-en alone
    tests: [into English]
  - name: ja-en with a reconstructor
    like: ja-en alone
    techniques: { dual-recon: { dual: false, reconstruction: separate } }
  - name: en-ja alone
    tests: [into Japanese]
    languages: en-ja
    data:
      train: { source: $HONYAKU_DATA/tanaka/train.en.gz, target: $HONYAKU_DATA/tanaka/train.ja.gz }
      dev: { source: $HONYAKU_DATA/tanaka/dev.en, target: $HONYAKU_DATA/tanaka/dev.ja }
  - name: en-ja with a reconstructor
    like: en-ja alone
    techniques: { dual-recon: { dual: false, reconstruction: separate } }
  - name: dual
    techniques: { dual-recon: { dual: true, reconstruction: none } }
  - name: dual with reconstruction
    techniques: { dual-recon: { dual: true, reconstruction: shared } }
    against: dual
  - name: dual with reconstruction, rescored
    like: dual with reconstruction
    decoding: { rescoring: {} }
    against: dual with reconstruction
