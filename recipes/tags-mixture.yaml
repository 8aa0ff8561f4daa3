title: Tags on a mixture
description: >
  A mixture in the proportions of Mino et al., from public corpora. The clean in-domain corpus is 10,000 pairs of
  tanaka, split into words and lower-cased. 13,000 raw pairs of Tatoeba (manythings.org's jpn-eng, saved as
  tatoeba/en-ja.tsv.gz) stand in for the automatically aligned corpus: they differ in style and are often free
  translations, but few are misaligned. 24,000 of its English sentences are back-translated in the style of each. Every
  row trains the tiny model for 600 steps.
languages: ja-en
data:
  train:
    - &clean
      name: clean
      source: $HONYAKU_DATA/tanaka/train.ja.gz
      target: $HONYAKU_DATA/tanaka/train.en.gz
      sample: 10000
      tags: { style: clean, source: raw, target: clean, loose: no }
    - name: loose
      <<: &tatoeba
        file: $HONYAKU_DATA/tatoeba/en-ja.tsv.gz
        columns: { source: 2, target: 1 }
        filter:
          exclude:
            - &dev { source: $HONYAKU_DATA/tanaka/dev.ja, target: $HONYAKU_DATA/tanaka/dev.en }
            - &test { source: $HONYAKU_DATA/tanaka/test.ja, target: $HONYAKU_DATA/tanaka/test.en }
      sample: 13000
      tags: { style: loose, source: raw, target: raw, loose: yes }
  backTranslate:
    - <<: &english { <<: *tatoeba, sample: 24000, seed: 2, decoding: { beam: 2 } }
      name: back-clean
      like: clean
      tags: { source: clean, target: raw }
    - { <<: *english, name: back-loose, like: loose }
  dev: *dev
tests:
  test: *test
scoring: { tokenize: none }
model: { preset: tiny }
training: { maxSteps: 600 }
variants:
  - name: untagged
  - name: in-domain only
    data: { train: *clean, backTranslate: null }
  - name: corpus tag
    techniques: { tagger: { facets: [style] } }
  - name: noise tag
    techniques: { tagger: { facets: [corpus] } }
  - name: four facets
    techniques: { tagger: { facets: [source, target, origin, loose] } }
