title: Syntax at the scale of Tamura, WMT14 en-de
description: >
  One column of that report's first table, which has BLEU 27.23, 27.31 and 27.69 for the first three rows. Set WMT14 to
  a folder with train, dev and test, each as .en and .de, and with parses of the first two, named as train.en.conllu.gz
  is. The report gives no settings, so the model's size, the length of training and the weights are this project's
  choices.
languages: en-de
data:
  train: &train { source: $WMT14/train.en, target: $WMT14/train.de }
  dev: &dev { source: $WMT14/dev.en, target: $WMT14/dev.de }
tests:
  test: { source: $WMT14/test.en, target: $WMT14/test.de }
model: { preset: base }
vocabulary: { size: 32000 }
training: { maxSteps: 100000, batchTokens: 12000 }
variants:
  - name: plain
  - name: dependency attention
    data:
      train:
        <<: *train
        parses: { source: $WMT14/train.en.conllu.gz, target: $WMT14/train.de.conllu.gz }
      dev:
        <<: *dev
        parses: { source: $WMT14/dev.en.conllu.gz, target: $WMT14/dev.de.conllu.gz }
    techniques: { syncsyntax: { method: dependency } }
  - name: synchronous
    like: dependency attention
    techniques: { syncsyntax: { method: synchronous } }
  # The report tried this method on ASPEC alone.
  - name: distances
    techniques: { syncsyntax: { method: distance } }
