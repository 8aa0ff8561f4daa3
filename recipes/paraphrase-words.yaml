title: Paraphrasing words, and reranking
description: >
  A tiny model trained on tatoeba translates business dialogues (bsd) and held-out tatoeba. "Words" are paraphrases by
  multilingual BERT and fastText. Reranking is by the mean of the model's and a reverse model's scores, unless the row
  says otherwise; "best output only" uses no scores at all, as with someone else's service. Tuning is on 300 and 200
  lines of the two dev sets. Set MODELS to the folder that the commands in docs/reranking.md fill.
languages: ja-en
store: ../runs/paraphrase-store
tests:
  bsd, out of domain:
    file: $HONYAKU_DATA/bsd/test.json.gz
    sample: 500
    dev: { file: $HONYAKU_DATA/bsd/dev.json.gz, sample: 300 }
  tatoeba, in domain:
    source: $MODELS/tatoeba/test.ja
    target: $MODELS/tatoeba/test.en
    sample: 300
    dev: { source: $MODELS/tatoeba/dev.ja, target: $MODELS/tatoeba/dev.en, sample: 200 }
scoring: { metrics: [bleu, chrf] }
translator: { model: $MODELS/ja-en }
variants:
  - name: plain
  - name: beam
    grid: &beams { decoding.nbest: [6, 11, 21] }
  - name: beam, reranked
    rerank: { backward: $MODELS/en-ja }
    grid: *beams
  - name: words
    rerank:
      paraphrasers: [{ words: { model: $MODELS/mbert, vectors: $MODELS/vectors/ja.bin, int8: true } }]
      backward: $MODELS/en-ja
    grid: &counts { rerank.paraphrases: [5, 10, 20] }
  - name: 20 words, best output only, MBR
    like: words (paraphrases=20)
    rerank: { backward: null }
    grid: { rerank.by: [chrf, bleu] }
  - name: 20 words, tuned
    like: words (paraphrases=20)
    grid: { rerank.tune: [margin, weights] }
  - name: beam of 21, tuned
    like: beam, reranked (nbest=21)
    rerank: { tune: weights }
  - name: 20 words and beam of 5, tuned
    like: 20 words, tuned (tune=weights)
    decoding: { nbest: 5 }
  - name: best of beam
    rerank: { by: oracle }
    grid: *beams
  - name: best of words
    like: words (paraphrases=20)
    rerank: { by: oracle }
    grid: *counts
