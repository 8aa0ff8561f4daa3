title: Dual learning at the scale of Morishita et al., TED talks, English and German
description: >
  Two columns of that study's table. It had 189,318 training pairs and 3,998 test sentences, and reports BLEU of 25.57,
  28.04, 29.38 and 29.55 into German, and 30.77, 33.72, 34.78 and 34.83 into English, for one direction, a
  reconstructor, dual learning, and dual learning with reconstruction. Each row with reconstruction branches from the
  row above it at step 150,000, and goes on to 250,000 at the same learning rates, after a short warm-up for its fresh
  optimiser. Set TED to a folder with train, dev and test, each as .en and .de. The model's shape is inferred from the
  study's numbers of parameters, and the optimiser and batches are this project's choices.
languages: en-de
data:
  train: { source: $TED/train.en, target: $TED/train.de }
  dev: { source: $TED/dev.en, target: $TED/dev.de }
tests:
  from English: { source: $TED/test.en, target: $TED/test.de }
  into English: { source: $TED/test.de, target: $TED/test.en, languages: de-en }
model: { preset: base, feedForward: 1024 }
vocabulary: { size: 29000 }
# A branch inherits only what is written out. No row may stop early.
training:
  {
    maxSteps: 250000,
    optimizer: muon,
    learningRate: 0.001,
    batchTokens: 4096,
    accumulate: 1,
    dropout: 0.3,
    patience: 1000,
  }
variants:
  - name: en-de alone
    tests: [from English]
  - name: en-de with a reconstructor
    branch: { from: en-de alone, step: 150000 }
    # The parent's linear decay has 40% of its rate left at that step.
    training: &rest { maxSteps: 100000, learningRate: 0.0004, warmupSteps: 200 }
    techniques: { dual-recon: { dual: false, reconstruction: separate, from: 0 } }
  - name: de-en alone
    tests: [into English]
    languages: de-en
    data:
      train: { source: $TED/train.de, target: $TED/train.en }
      dev: { source: $TED/dev.de, target: $TED/dev.en }
  - name: de-en with a reconstructor
    branch: { from: de-en alone, step: 150000 }
    training: *rest
    techniques: { dual-recon: { dual: false, reconstruction: separate, from: 0 } }
  - name: dual
    techniques: { dual-recon: { dual: true, reconstruction: none } }
  - name: dual with reconstruction
    branch: { from: dual, step: 150000 }
    training: *rest
    techniques: { dual-recon: { dual: true, reconstruction: shared, from: 0 } }
    against: dual
