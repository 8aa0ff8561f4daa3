"""Parses each line of standard input with a spaCy pipeline, such as GiNZA's, and writes CoNLL-U."""

import argparse
import sys

import spacy
from spacy.tokens import Doc

flags = argparse.ArgumentParser(description=__doc__)
flags.add_argument("pipeline", help="such as ja_ginza or en_core_web_sm")
flags.add_argument("--tokenized", action="store_true", help="keep the words that spaces mark")
options = flags.parse_args()

nlp = spacy.load(options.pipeline)
nlp.select_pipes(enable=[name for name in nlp.pipe_names if name in ("tok2vec", "transformer", "parser")])
# Only a line feed ends a line, as in the corpus reader.
sys.stdin.reconfigure(encoding="utf-8-sig", newline="\n")
sys.stdout.reconfigure(encoding="utf-8", newline="\n")

lines = (words for words in map(str.split, sys.stdin) if words)
texts = (Doc(nlp.vocab, words) if options.tokenized else " ".join(words) for words in lines)
for doc in nlp.pipe(texts, batch_size=256):
    for sentence in doc.sents:
        print("# text =", sentence.text)
        for number, word in enumerate(sentence, 1):
            head = 0 if word.head == word else word.head.i - sentence.start + 1
            space = "_" if word.whitespace_ else "SpaceAfter=No"
            print(number, word.text, "_", "_", "_", "_", head, word.dep_.lower(), "_", space, sep="\t")
        print()
