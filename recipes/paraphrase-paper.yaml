title: Paraphrasing and reranking at the scale of Koretaka et al.
description: >
  That study's three tables: generators, their combinations, and oracles. At k = 20 it reports 20.6 BLEU on ASPEC and
  20.8 on WMT20 with a plain beam, and 21.6 and 22.1 with mBERT and glass-box scores. Set CORPORA to a folder with
  train, dev and test from JParaCrawl (10 million, 2,000 and 2,000 pairs), and aspec, wmt20 and mtnt, each as NAME.ja
  and NAME.en. Set MODELS to a folder with en-ja ("honyaku train" with the sides swapped), denoiser ("honyaku denoiser
  --reverse en-ja"), bert-japanese (a Japanese BERT), mbart (mBART-50 many-to-many in ONNX) and fastText's
  cc.ja.300.bin. The model's size and the length of training are this project's choices. Every row is tested against the
  beam of 21.
languages: ja-en
data:
  train: { source: $CORPORA/train.ja, target: $CORPORA/train.en }
  dev: { source: $CORPORA/dev.ja, target: $CORPORA/dev.en }
tests:
  ASPEC: { source: $CORPORA/aspec.ja, target: $CORPORA/aspec.en }
  WMT20: { source: $CORPORA/wmt20.ja, target: $CORPORA/wmt20.en }
  MTNT2019: { source: $CORPORA/mtnt.ja, target: $CORPORA/mtnt.en }
  JParaCrawl: { source: $CORPORA/test.ja, target: $CORPORA/test.en }
scoring: { metrics: [bleu] }
model: { preset: base }
training: { maxEpochs: 10 }
variants:
  - { name: beam, grid: { decoding.nbest: [21, 11, 6, 41] } }

  - name: beam, black box
    rerank: { scorer: $MODELS/mbart }
    grid: { decoding.nbest: [6, 11, 21, 41] }
  - name: JaBERT, black box
    rerank:
      paraphrasers: [&jabert { words: { model: $MODELS/bert-japanese, vectors: $MODELS/cc.ja.300.bin } }]
      scorer: $MODELS/mbart
    grid: &k { rerank.paraphrases: [5, 10, 20] }
  - name: mBERT, black box
    rerank:
      paraphrasers: [&mbert { words: { vectors: $MODELS/cc.ja.300.bin } }]
      scorer: $MODELS/mbart
    grid: *k
  - name: mBART, black box
    rerank:
      paraphrasers: [&mbart { multilingual: { model: $MODELS/mbart, language: ja } }]
      scorer: $MODELS/mbart
    grid: *k
  - name: M2M-100, black box
    rerank:
      paraphrasers: [&m2m { multilingual: { model: Xenova/m2m100_418M, language: ja } }]
      scorer: $MODELS/mbart
    grid: *k
  - name: denoiser, black box
    rerank:
      paraphrasers: [&denoiser { denoiser: { model: $MODELS/denoiser } }]
      scorer: $MODELS/mbart
    grid: *k
  - { name: 'JaBERT + mBART, black box', rerank: { paraphrasers: [*jabert, *mbart], scorer: $MODELS/mbart }, grid: *k }
  - { name: 'JaBERT + M2M-100, black box', rerank: { paraphrasers: [*jabert, *m2m], scorer: $MODELS/mbart }, grid: *k }
  - {
      name: 'JaBERT + denoiser, black box',
      rerank: { paraphrasers: [*jabert, *denoiser], scorer: $MODELS/mbart },
      grid: *k,
    }
  - { name: 'mBERT + mBART, black box', rerank: { paraphrasers: [*mbert, *mbart], scorer: $MODELS/mbart }, grid: *k }
  - { name: 'mBERT + M2M-100, black box', rerank: { paraphrasers: [*mbert, *m2m], scorer: $MODELS/mbart }, grid: *k }
  - {
      name: 'mBERT + denoiser, black box',
      rerank: { paraphrasers: [*mbert, *denoiser], scorer: $MODELS/mbart },
      grid: *k,
    }

  - name: beam, glass box
    rerank: { backward: $MODELS/en-ja }
    grid: { decoding.nbest: [6, 11, 21, 41] }
  - { name: 'JaBERT, glass box', rerank: { paraphrasers: [*jabert], backward: $MODELS/en-ja }, grid: *k }
  - { name: 'mBERT, glass box', rerank: { paraphrasers: [*mbert], backward: $MODELS/en-ja }, grid: *k }
  - { name: 'mBART, glass box', rerank: { paraphrasers: [*mbart], backward: $MODELS/en-ja }, grid: *k }
  - { name: 'M2M-100, glass box', rerank: { paraphrasers: [*m2m], backward: $MODELS/en-ja }, grid: *k }
  - { name: 'denoiser, glass box', rerank: { paraphrasers: [*denoiser], backward: $MODELS/en-ja }, grid: *k }
  - {
      name: 'JaBERT + mBART, glass box',
      rerank: { paraphrasers: [*jabert, *mbart], backward: $MODELS/en-ja },
      grid: *k,
    }
  - {
      name: 'JaBERT + M2M-100, glass box',
      rerank: { paraphrasers: [*jabert, *m2m], backward: $MODELS/en-ja },
      grid: *k,
    }
  - {
      name: 'JaBERT + denoiser, glass box',
      rerank: { paraphrasers: [*jabert, *denoiser], backward: $MODELS/en-ja },
      grid: *k,
    }
  - { name: 'mBERT + mBART, glass box', rerank: { paraphrasers: [*mbert, *mbart], backward: $MODELS/en-ja }, grid: *k }
  - { name: 'mBERT + M2M-100, glass box', rerank: { paraphrasers: [*mbert, *m2m], backward: $MODELS/en-ja }, grid: *k }
  - {
      name: 'mBERT + denoiser, glass box',
      rerank: { paraphrasers: [*mbert, *denoiser], backward: $MODELS/en-ja },
      grid: *k,
    }

  - name: beam, best
    rerank: { by: oracle }
    grid: { decoding.nbest: [6, 11, 21] }
  - { name: 'JaBERT, best', rerank: { paraphrasers: [*jabert], by: oracle }, grid: *k }
  - { name: 'mBERT, best', rerank: { paraphrasers: [*mbert], by: oracle }, grid: *k }
  - { name: 'mBART, best', rerank: { paraphrasers: [*mbart], by: oracle }, grid: *k }
  - { name: 'M2M-100, best', rerank: { paraphrasers: [*m2m], by: oracle }, grid: *k }
  - { name: 'denoiser, best', rerank: { paraphrasers: [*denoiser], by: oracle }, grid: *k }
