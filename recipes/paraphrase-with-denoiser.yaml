title: Paraphrasing sentences with a denoiser, and reranking
description: >
  The same models and test sets as in "Paraphrasing words", with a denoiser trained on tatoeba. "Both" takes that many
  paraphrases from each generator. Set MODELS to the folder that the commands in docs/reranking.md fill.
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
  - name: denoiser
    rerank:
      paraphrasers: [&denoiser { denoiser: { model: $MODELS/denoiser } }]
      backward: $MODELS/en-ja
    grid: &counts { rerank.paraphrases: [5, 10, 20] }
  - name: both
    rerank:
      paraphrasers: [{ words: { model: $MODELS/mbert, vectors: $MODELS/vectors/ja.bin, int8: true } }, *denoiser]
      backward: $MODELS/en-ja
    grid: *counts
  - name: best of denoiser
    like: denoiser (paraphrases=20)
    rerank: { by: oracle }
    grid: *counts
  - name: best of both
    like: both (paraphrases=20)
    rerank: { by: oracle }
    grid: *counts
