"""Multi30k as the published figures use it: lower-cased, then normalised and tokenised by Moses's rules."""

import gzip
import sys
from pathlib import Path

from sacremoses import MosesPunctNormalizer, MosesTokenizer

raw, out = map(Path, sys.argv[1:])
out.mkdir(parents=True, exist_ok=True)
for language in ["en", "de"]:
    normalizer, tokenizer = MosesPunctNormalizer(language), MosesTokenizer(language)
    for part in ["train", "val", "test_2016_flickr"]:
        with gzip.open(raw / f"{part}.{language}.gz", "rt", encoding="utf-8", newline="\n") as lines:
            words = [tokenizer.tokenize(normalizer.normalize(line.lower()), return_str=True) for line in lines]
        (out / f"{part}.{language}").write_text("".join(f"{line}\n" for line in words), encoding="utf-8")
