title: All the training techniques on the synthetic dialogues
description: >
  One small model with tags, context, synchronous syntax and dual learning with reconstruction, then the same without
  each in turn. The dialogues come from model-written templates, so the scores show that the techniques work together,
  not what they gain on real text. Only the tags give a dialogue's domain and politeness, and only the sentence before
  gives a dropped subject. Set DIALOGUES to a folder filled by "honyaku data dialogues": train.jsonl with --count 2000,
  dev.jsonl with --count 20 --seed 2, and test.jsonl with --count 150 --seed 3.
languages: ja-en
data:
  train: { file: $DIALOGUES/train.jsonl }
  dev: { file: $DIALOGUES/dev.jsonl }
tests:
  into English: { file: $DIALOGUES/test.jsonl }
  into Japanese: { file: $DIALOGUES/test.jsonl, languages: en-ja }
scoring: { metrics: [bleu, chrf] }
preparation: { source: [mecab] }
vocabulary: { size: 700 }
model: { width: 32, heads: 2, feedForward: 64, encoderLayers: 2, decoderLayers: 2 }
training: { maxSteps: 500, batchTokens: 256, learningRate: 0.02, dropout: 0, average: 1, validateEvery: 500 }
techniques:
  tagger: { facets: [domain, politeness] }
  context-nmt: {}
  syncsyntax: { method: synchronous }
  dual-recon: { dual: true, reconstruction: shared }
variants:
  - name: all four
  - { name: without tags, techniques: { tagger: null } }
  - { name: without context, techniques: { context-nmt: null } }
  - { name: without syntax, techniques: { syncsyntax: null } }
  - { name: without dual learning, techniques: { dual-recon: null }, tests: [into English] }
  - { name: none, techniques: null, tests: [into English] }
