title: Syntax at the scale of Tamura, WMT16 en-ro
description: >
  One column of that report's first table, which has BLEU 23.83, 24.13 and 24.33 for the first three rows. Set WMT16 to
  a folder with train, dev and test, each as .en and .ro, and with parses of the first two, named as train.en.conllu.gz
  is. The report gives no settings, so the model's size, the length of training and the weights are this project's
  choices.
languages: en-ro
data:
  train: &train { source: $WMT16/train.en, target: $WMT16/train.ro }
  dev: &dev { source: $WMT16/dev.en, target: $WMT16/dev.ro }
tests:
  test: { source: $WMT16/test.en, target: $WMT16/test.ro }
model: { preset: base }
vocabulary: { size: 32000 }
training: { maxSteps: 100000, batchTokens: 12000 }
variants:
  - name: plain
  - name: dependency attention
    data:
      train:
        <<: *train
        parses: { source: $WMT16/train.en.conllu.gz, target: $WMT16/train.ro.conllu.gz }
      dev:
        <<: *dev
        parses: { source: $WMT16/dev.en.conllu.gz, target: $WMT16/dev.ro.conllu.gz }
    techniques: { syncsyntax: { method: dependency } }
  - name: synchronous
    like: dependency attention
    techniques: { syncsyntax: { method: synchronous } }
  # The report tried this method on ASPEC alone.
  - name: distances
    techniques: { syncsyntax: { method: distance } }
