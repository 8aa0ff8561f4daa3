title: Formality tags on CoCoA
description: >
  English to Japanese. CoCoA (amazon-science/contrastive-controlled-mt, en-ja) gives a formal and an informal
  translation of each of 1,000 lines, which count five times beside 40,000 pairs of Tatoeba whose formality is unknown.
  Each test set asks the tagged model for the formality of its references, but the last, which asks for the opposite and
  so should score lower. The call centre is a domain that training lacks. Both rows train the tiny model for 600 steps.
languages: en-ja
data:
  train:
    - source: $HONYAKU_DATA/cocoa/train.telephony.en
      target: $HONYAKU_DATA/cocoa/train.telephony.formal
      <<: &formal { weight: 5, tags: { formality: formal } }
    - source: $HONYAKU_DATA/cocoa/train.topical_chat.en
      target: $HONYAKU_DATA/cocoa/train.topical_chat.formal
      <<: *formal
    - source: $HONYAKU_DATA/cocoa/train.telephony.en
      target: $HONYAKU_DATA/cocoa/train.telephony.informal
      <<: &informal { weight: 5, tags: { formality: informal } }
    - source: $HONYAKU_DATA/cocoa/train.topical_chat.en
      target: $HONYAKU_DATA/cocoa/train.topical_chat.informal
      <<: *informal
    - file: $HONYAKU_DATA/tatoeba/en-ja.tsv.gz
      columns: { source: 1, target: 2 }
      sample: 40000
      tags: { formality: unknown }
tests:
  chat, formal:
    source: $HONYAKU_DATA/cocoa/test.topical_chat.en
    target: $HONYAKU_DATA/cocoa/test.topical_chat.formal
    tags: { formality: formal }
  chat, informal:
    source: $HONYAKU_DATA/cocoa/test.topical_chat.en
    target: $HONYAKU_DATA/cocoa/test.topical_chat.informal
    tags: { formality: informal }
  call centre, informal:
    source: $HONYAKU_DATA/cocoa/test.call_center.en
    target: $HONYAKU_DATA/cocoa/test.call_center.informal
    tags: { formality: informal }
  call centre, formal: &formal-calls
    source: $HONYAKU_DATA/cocoa/test.call_center.en
    target: $HONYAKU_DATA/cocoa/test.call_center.formal
    tags: { formality: formal }
  call centre, formal, with the wrong tag: { <<: *formal-calls, tags: { formality: informal } }
scoring: { metrics: [bleu, chrf] }
model: { preset: tiny }
training: { maxSteps: 600 }
variants:
  - name: untagged
  - name: formality tag
    techniques: { tagger: {} }
