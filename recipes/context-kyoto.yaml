title: Context on kyoto's shorter sentences
description: >
  The tiny model, trained for 600 steps on the 40,000 pairs of kyoto that have at most 100 characters a side. The
  context is the previous target sentence, which 59% of them have: a longer sentence that is left out ends its document,
  in the test set too. The curriculum's first pass is the model with no context, searched greedily, and its time is not
  counted again.
languages: ja-en
data:
  train: { file: $HONYAKU_DATA/kyoto/train.tsv.gz, filter: { maxLength: 100 } }
  dev: { file: $HONYAKU_DATA/kyoto/dev.tsv.gz, filter: { maxLength: 100 } }
tests:
  test: { file: $HONYAKU_DATA/kyoto/test.tsv.gz, filter: { maxLength: 100 } }
model: { preset: tiny }
training: { maxSteps: 600 }
variants:
  - name: no context
  - name: reference
    techniques: { context-nmt: { mode: reference } }
  - name: curriculum
    techniques: { context-nmt: { mode: curriculum, firstPass: { decoding: { beam: 1 } } } }
  - name: reference, given references
    like: reference
    oracle: true
    against: reference
