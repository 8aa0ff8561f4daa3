"""Cuts each text into words with MeCab and IPADIC, leaving out any that the dictionary lacks."""

import json
import sys

import ipadic
import MeCab

tagger = MeCab.Tagger(ipadic.MECAB_ARGS + r' -F "%m\\n" -U "\\n" -E "\\n"')
json.dump([tagger.parse(text).split() for text in json.load(sys.stdin.buffer)], sys.stdout)
