title: Syntax on tanaka
description: >
  The tiny model, trained for 1,000 steps on the 50,000 pairs of tanaka. For ASPEC ja-en and a Transformer base, Tamura
  reports BLEU 28.94, 29.57, 29.84 and 29.01 for these rows, the last not significantly above the first. Set PARSES to a
  folder with train.ja.conllu.gz, train.en.conllu.gz and the same two for dev, made with GiNZA 5.3 and spaCy's
  en_core_web_sm 3.8 as docs/syntax.md shows. Every pair is parsed on both sides. The distances need no parses. The
  weights and layers are the defaults, and were not tuned.
languages: ja-en
data:
  train: &train { source: $HONYAKU_DATA/tanaka/train.ja.gz, target: $HONYAKU_DATA/tanaka/train.en.gz }
  dev: &dev { source: $HONYAKU_DATA/tanaka/dev.ja, target: $HONYAKU_DATA/tanaka/dev.en }
tests:
  test: { source: $HONYAKU_DATA/tanaka/test.ja, target: $HONYAKU_DATA/tanaka/test.en }
scoring: { tokenize: none }
model: { preset: tiny }
training: { maxSteps: 1000 }
variants:
  - name: plain
  - name: dependency attention
    data:
      train:
        <<: *train
        parses: { source: $PARSES/train.ja.conllu.gz, target: $PARSES/train.en.conllu.gz }
      dev:
        <<: *dev
        parses: { source: $PARSES/dev.ja.conllu.gz, target: $PARSES/dev.en.conllu.gz }
    techniques: { syncsyntax: { method: dependency } }
  - name: synchronous
    like: dependency attention
    techniques: { syncsyntax: { method: synchronous } }
  - name: distances
    techniques: { syncsyntax: { method: distance } }
