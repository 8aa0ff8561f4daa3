title: Tags and the in-domain corpus's size, at the scale of Mino et al.
description: >
  Their third experiment, for which their slides give no figures. Each size has a reverse model of its own. NEWS names
  your folder of ce.ja and ce.en (content-equivalent pairs), aa.ja and aa.en (automatically aligned), mono.en (to
  back-translate), dev.ja, dev.en, test.ja and test.en. The model's size and budget are this recipe's own.
languages: ja-en
data:
  train:
    - name: CE
      source: $NEWS/ce.ja
      target: $NEWS/ce.en
      tags: { style: CE, source: NS, target: CE, misaligned: no }
    - name: AA
      source: $NEWS/aa.ja
      target: $NEWS/aa.en
      tags: { style: AA, source: NS, target: NS, misaligned: yes }
  backTranslate:
    - { name: BT-CE, target: $NEWS/mono.en, like: CE, tags: { source: CE, target: NS } }
    - { name: BT-AA, target: $NEWS/mono.en, like: AA }
  dev: { source: $NEWS/dev.ja, target: $NEWS/dev.en }
tests:
  test: { source: $NEWS/test.ja, target: $NEWS/test.en }
model: { preset: base }
training: { maxSteps: 100000 }
variants:
  - name: no tag
    grid: &sizes { data.train.0.sample: [100000, 50000, 10000, 5000, 1000] }
    against: null
  - name: four facets
    techniques: { tagger: { facets: [source, target, origin, misaligned] } }
    grid: *sizes
    against: no tag
