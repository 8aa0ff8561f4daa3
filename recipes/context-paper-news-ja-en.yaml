title: Context at the scale of Mino et al., news, ja-en
description: >
  One column of that study's tables on target-side context, with both of its analyses. It had 220,180 training pairs and
  2,000 test sentences, and reports these BLEU scores for the rows in order: 24.23, 24.80, 24.31, 24.86, 24.30 and
  25.09. Set NEWS to a folder with train.tsv, dev.tsv and test.tsv, each with the columns document, ja and en. The
  model's size, the length of training and the curriculum's curve are this project's choices.
languages: ja-en
data:
  train: { file: $NEWS/train.tsv }
  dev: { file: $NEWS/dev.tsv }
tests:
  test: { file: $NEWS/test.tsv }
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
