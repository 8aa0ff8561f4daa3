# Multi30k English-German, in the shape of Wu et al. (2021). docs/performance.md says how to make the files.
out: ../runs/multi30k/model
languages: en-de
data:
  train: { source: ../runs/multi30k/train.en, target: ../runs/multi30k/train.de }
  dev: { source: ../runs/multi30k/val.en, target: ../runs/multi30k/val.de }
model: { preset: tiny, encoderLayers: 4, decoderLayers: 4, feedForward: 256 }
vocabulary: { size: 6000 }
training:
  maxMinutes: 80
  batchTokens: 4096
  learningRate: 0.006
  weightDecay: 0.1
  dropout: 0.25
