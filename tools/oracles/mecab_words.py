"""Lines in; for each, MeCab's words with IPADIC, as "surface<tab>six grammatical features<tab>known or guessed"."""

import json
import sys

import ipadic
import MeCab

tagger = MeCab.Tagger(ipadic.MECAB_ARGS)


def words(line):
    node = tagger.parseToNode(line).next
    while node.stat != MeCab.MECAB_EOS_NODE:
        features = ",".join(field for field in node.feature.split(",")[:6] if field != "*")
        yield f"{node.surface}\t{features}\t{'known' if node.stat == MeCab.MECAB_NOR_NODE else 'guessed'}"
        node = node.next


json.dump([list(words(line)) for line in json.load(sys.stdin.buffer)], sys.stdout)
