title: Syntax at the scale of Tamura, ASPEC ja-en
description: >
  The Japanese-English column of both tables of that report, on the scientific papers of WAT 2017. It has BLEU 28.94,
  29.57, 29.84 and 29.01 for these rows, the last not significantly above the first. Set ASPEC to a folder with train,
  dev and test, each as .ja and .en, and with parses of the first two, named as train.ja.conllu.gz is. The report gives
  no settings, so the model's size, the length of training and the weights are this project's choices.
languages: ja-en
data:
  train: &train { source: $ASPEC/train.ja, target: $ASPEC/train.en }
  dev: &dev { source: $ASPEC/dev.ja, target: $ASPEC/dev.en }
tests:
  test: { source: $ASPEC/test.ja, target: $ASPEC/test.en }
preparation: { source: [mecab] }
model: { preset: base }
vocabulary: { size: 32000 }
training: { maxSteps: 100000, batchTokens: 12000 }
variants:
  - name: plain
  - name: dependency attention
    data:
      train:
        <<: *train
        parses: { source: $ASPEC/train.ja.conllu.gz, target: $ASPEC/train.en.conllu.gz }
      dev:
        <<: *dev
        parses: { source: $ASPEC/dev.ja.conllu.gz, target: $ASPEC/dev.en.conllu.gz }
    techniques: { syncsyntax: { method: dependency } }
  - name: synchronous
    like: dependency attention
    techniques: { syncsyntax: { method: synchronous } }
  - name: distances
    techniques: { syncsyntax: { method: distance } }
