title: Dual learning on few pairs of tanaka
description: >
  The study's models made hundreds of passes over their data, and those of "Dual learning and reconstruction on tanaka"
  make about three, so they never overfit. Here a smaller model makes about 20 passes over 3,000 pairs, with the dropout
  of a stock Transformer, to see whether the methods help as regularisers.
languages: ja-en
data:
  train: { source: $HONYAKU_DATA/tanaka/train.ja.gz, target: $HONYAKU_DATA/tanaka/train.en.gz, sample: 3000 }
  dev: { source: $HONYAKU_DATA/tanaka/dev.ja, target: $HONYAKU_DATA/tanaka/dev.en }
tests:
  test: { source: $HONYAKU_DATA/tanaka/test.ja, target: $HONYAKU_DATA/tanaka/test.en }
scoring: { tokenize: none, metrics: [bleu, chrf] }
vocabulary: { size: 1500 }
model: { width: 64, heads: 2, feedForward: 256, encoderLayers: 2, decoderLayers: 2 }
training: { maxSteps: 900, batchTokens: 1024, dropout: 0.1 }
variants:
  - name: alone
  - name: with a reconstructor
    techniques: { dual-recon: { dual: false, reconstruction: separate } }
  - name: dual
    techniques: { dual-recon: { dual: true, reconstruction: none } }
  - name: dual with reconstruction
    techniques: { dual-recon: { dual: true, reconstruction: shared } }
