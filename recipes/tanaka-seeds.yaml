title: Seed noise and beam width on tanaka
description: >
  The plain tiny model, trained for 1,000 steps on the 50,000 pairs of tanaka with each of three seeds. The spread is
  what a technique must exceed to show a gain at this size. The text is already split into words and lower-cased, and 60
  of the English test lines also occur in training.
languages: ja-en
data:
  train: { source: $HONYAKU_DATA/tanaka/train.ja.gz, target: $HONYAKU_DATA/tanaka/train.en.gz }
  dev: { source: $HONYAKU_DATA/tanaka/dev.ja, target: $HONYAKU_DATA/tanaka/dev.en }
tests:
  test: { source: $HONYAKU_DATA/tanaka/test.ja, target: $HONYAKU_DATA/tanaka/test.en }
scoring: { tokenize: none }
model: { preset: tiny }
training: { maxSteps: 1000 }
# The model is the same on any number of threads, and with one the CPU time holds no waiting for another.
threads: 1
seeds: [1, 2, 3]
variants:
  - name: beam 1
    decoding: { beam: 1 }
  - name: beam 5
    decoding: { beam: 5 }
    against: beam 1
