title: Tag schemes, at the scale of Mino et al.
description: >
  Their second table. They report BLEU 20.36, 22.41, 24.19, 24.25, 24.56 and 24.26 for these rows. They do not list
  their seven tags; one for each division of the four corpora into two groups is an inference. NEWS names your folder of
  ce.ja and ce.en (content-equivalent pairs), aa.ja and aa.en (automatically aligned), mono.en (to back-translate),
  dev.ja, dev.en, test.ja and test.en. The model's size and budget are this recipe's own.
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
  - name: corpus tag
    techniques: { tagger: { facets: [style] } }
  - name: noise tag
    techniques: { tagger: { facets: [corpus] } }
  - name: two tags
    techniques: { tagger: { facets: [origin, style], unmarked: { origin: human } } }
  - name: four facets
    techniques: { tagger: { facets: [source, target, origin, misaligned] } }
  - name: seven tags
    techniques: { tagger: { facets: [corpus], divisions: true } }
