title: Context at the scale of Mino et al., TED talks, en-ja
description: >
  One column of that study's tables on target-side context, with both of its analyses. It had 194,170 training pairs and
  1,285 test sentences, and reports these BLEU scores for the rows in order: 15.69, 16.15, 16.27, 16.37, 16.28 and
  16.39. Set TED to a folder with train.tsv, dev.tsv and test.tsv, each with the columns document, ja and en. The
  model's size, the length of training and the curriculum's curve are this project's choices.
languages: en-ja
data:
  train: { file: $TED/train.tsv }
  dev: { file: $TED/dev.tsv }
tests:
  test: { file: $TED/test.tsv }
model: { preset: base }
training: { maxEpochs: 50 }
seeds: [1, 2, 3]
variants:
  - name: no context
  - name: reference
    techniques: { context-nmt: { mode: reference, layers: 6 } }
  - name: machine
    techniques: { context-nmt: { mode: machine, layers: 6 } }
  - name: curriculum
    techniques: { context-nmt: { mode: curriculum, layers: 6 } }
  - name: fixed mix
    techniques: { context-nmt: { mode: mix, layers: 6 } }
    against: curriculum
  - name: reference, given references
    like: reference
    oracle: true
    against: reference
