title: Dual learning at the scale of Morishita et al., TED talks, English and French
description: >
  Two columns of that study's table. It had 208,323 training pairs and 3,455 test sentences, and reports BLEU of 39.79,
  41.99, 42.86 and 43.46 into French, and 37.74, 40.62, 42.14 and 42.42 into English, for one direction, a
  reconstructor, dual learning, and dual learning with reconstruction. Each row with reconstruction branches from the
  row above it at step 150,000, and goes on to 250,000 at the same learning rates, after a short warm-up for its fresh
  optimiser. Set TED to a folder with train, dev and test, each as .en and .fr. The model's shape is inferred from the
  study's numbers of parameters, and the optimiser and batches are this project's choices.
languages: en-fr
data:
  train: { source: $TED/train.en, target: $TED/train.fr }
  dev: { source: $TED/dev.en, target: $TED/dev.fr }
tests:
  from English: { source: $TED/test.en, target: $TED/test.fr }
  into English: { source: $TED/test.fr, target: $TED/test.en, languages: fr-en }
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
  - name: en-fr alone
    tests: [from English]
  - name: en-fr with a reconstructor
    branch: { from: en-fr alone, step: 150000 }
    # The parent's linear decay has 40% of its rate left at that step.
    training: &rest { maxSteps: 100000, learningRate: 0.0004, warmupSteps: 200 }
    techniques: { dual-recon: { dual: false, reconstruction: separate, from: 0 } }
  - name: fr-en alone
    tests: [into English]
    languages: fr-en
    data:
      train: { source: $TED/train.fr, target: $TED/train.en }
      dev: { source: $TED/dev.fr, target: $TED/dev.en }
  - name: fr-en with a reconstructor
    branch: { from: fr-en alone, step: 150000 }
    training: *rest
    techniques: { dual-recon: { dual: false, reconstruction: separate, from: 0 } }
  - name: dual
    techniques: { dual-recon: { dual: true, reconstruction: none } }
  - name: dual with reconstruction
    branch: { from: dual, step: 150000 }
    training: *rest
    techniques: { dual-recon: { dual: true, reconstruction: shared, from: 0 } }
    against: dual
