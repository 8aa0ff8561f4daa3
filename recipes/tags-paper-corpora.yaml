title: Untagged corpora, at the scale of Mino et al.
description: >
  Their first table. They report BLEU 20.93, 20.68, 20.36 and 10.30 for these rows. NEWS names your folder of ce.ja and
  ce.en (content-equivalent pairs), aa.ja and aa.en (automatically aligned), mono.en (to back-translate), dev.ja,
  dev.en, test.ja and test.en. The model's size and budget are this recipe's own.
languages: ja-en
data:
  train:
    - &CE
      name: CE
      source: $NEWS/ce.ja
      target: $NEWS/ce.en
    - &AA
      name: AA
      source: $NEWS/aa.ja
      target: $NEWS/aa.en
  backTranslate:
    - { name: BT-CE, target: $NEWS/mono.en, like: CE }
    - { name: BT-AA, target: $NEWS/mono.en, like: AA }
  dev: { source: $NEWS/dev.ja, target: $NEWS/dev.en }
tests:
  test: { source: $NEWS/test.ja, target: $NEWS/test.en }
model: { preset: base }
training: { maxSteps: 100000 }
variants:
  - { name: CE, data: { train: *CE, backTranslate: null } }
  - { name: CE and AA, data: { backTranslate: null } }
  - { name: all four }
  - { name: AA, data: { train: *AA, backTranslate: null } }
