"""Makes packages/pretrained/test/models.tar.gz: tiny M2M-100, NLLB, mBART and Marian models, and what transformers says of them.

Each architecture is trained for a few seconds on number words, and exported by Optimum, which made the hub's ONNX files.
Optimum needs an older transformers than the other oracles, so the result is committed. To make it again:

    .venv/bin/pip install --target FOLDER --no-deps optimum-onnx==0.1.0 optimum==2.1.0 transformers==4.57.6 \
        tokenizers==0.22.2 'huggingface_hub<1' onnxruntime requests urllib3 idna charset_normalizer certifi protobuf
    PYTHONPATH=FOLDER .venv/bin/python tools/oracles/optimum_models.py packages/pretrained/test/models.tar.gz
"""

import functools
import json
import os
import random
import shutil
import sys
import tarfile
import tempfile

import sentencepiece
import torch
import transformers as hf
from optimum.exporters.onnx import onnx_export_from_model
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers
from transformers.models.m2m_100.tokenization_m2m_100 import FAIRSEQ_LANGUAGE_CODES

torch.onnx.export = functools.partial(torch.onnx.export, dynamo=False)
torch.set_num_threads(1)
archive = os.path.abspath(sys.argv[1])
scratch = tempfile.TemporaryDirectory()
os.chdir(scratch.name)

WORDS = {"ja": "いち に さん よん ご ろく".split(), "en": "one two three four five six".split(), "fr": "un deux trois quatre cinq six".split()}
NUMBERS = [[0, 2], [5], [3, 1, 4, 0], [2, 2, 1]]
SHAPE = dict(d_model=16, encoder_layers=1, decoder_layers=2, encoder_attention_heads=2, decoder_attention_heads=2,
             encoder_ffn_dim=32, decoder_ffn_dim=32, max_position_embeddings=260, scale_embedding=True, dropout=0.0,
             encoder_layerdrop=0.0, decoder_layerdrop=0.0, attention_dropout=0.0)
say = lambda language, numbers: ("" if language == "ja" else " ").join(WORDS[language][n] for n in numbers)
draw = lambda: [random.randrange(6) for _ in range(random.randint(1, 4))]


def learn(name, languages, size, kind="unigram"):
    text = [say(language, draw()) for language in languages for _ in range(200)]
    sentencepiece.SentencePieceTrainer.train(sentence_iterator=iter(text), model_prefix=name, model_type=kind, vocab_size=size, hard_vocab_limit=False, minloglevel=2, normalization_rule_name="identity")
    model = sentencepiece.SentencePieceProcessor(model_file=f"{name}.model")
    return {model.id_to_piece(i): model.get_score(i) for i in range(3, len(model))}


def write_json(path, value):
    with open(path, "w") as file:
        json.dump(value, file, ensure_ascii=False)
    return path


def write_tokenizer(folder, tokenizer, scores):
    """transformers has no tokenizer.json for M2M-100, so one is put together from its pieces, as on the hub."""
    pieces = sorted(tokenizer.get_vocab(), key=tokenizer.get_vocab().get)
    fast = Tokenizer(models.Unigram([(piece, scores.get(piece, 0.0)) for piece in pieces], unk_id=tokenizer.unk_token_id))
    fast.normalizer, fast.pre_tokenizer, fast.decoder = normalizers.NFKC(), pre_tokenizers.Metaspace(), decoders.Metaspace()
    fast.add_special_tokens(tokenizer.all_special_tokens)
    fast.save(f"{folder}/tokenizer.json")


def encode(family, source, target, numbers):
    tokenizer, codes = family["tokenizer"], family.get("codes")
    texts = [say(source, each) for each in numbers]
    if codes:
        tokenizer.src_lang, tokenizer.tgt_lang = codes[source], codes[target]
    else:
        texts = [f">>{dict(en='eng', fr='fra')[target]}<< {text}" for text in texts]
    batch = tokenizer(texts, text_target=[say(target, each) for each in numbers], padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    return batch


def train(model, family):
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(100):
        losses = [model(**encode(family, *direction, [draw() for _ in range(16)])).loss for direction in family["directions"]]
        sum(losses).backward()
        optimizer.step()
        optimizer.zero_grad()
    model.eval()


@torch.no_grad()
def answers(model, family, source, target, numbers):
    tokenizer, batch = family["tokenizer"], encode(family, source, target, [numbers])
    gains = model(**batch).logits.log_softmax(-1)[0].gather(1, batch["labels"].T)[:, 0]
    language = family.get("codes") and tokenizer.convert_tokens_to_ids(family.get("token", "{}").format(family["codes"][target]))
    # The language token is given, so its probability is no part of the sentence's.
    gains = gains[batch["labels"][0] != (language or -1)]
    start = {} if not language else {"decoder_start_token_id" if batch["labels"][0, -1] == language else "forced_bos_token_id": language}
    del batch["labels"]
    found = model.generate(**batch, **start, num_beams=4, num_return_sequences=4, length_penalty=0, max_length=30, min_new_tokens=1 + ("forced_bos_token_id" in start), forced_eos_token_id=None)
    best = tokenizer.batch_decode(found, skip_special_tokens=True, clean_up_tokenization_spaces=False)
    request = dict(source=say(source, numbers), target=say(target, numbers), direction=f"{source}-{target}")
    return dict(request=request, logProbability=gains.sum().item(), tokens=len(gains), best=best)


random.seed(1)
torch.manual_seed(1)
joint, japanese, western = learn("joint", WORDS, 50), learn("source", ["ja"], 20), learn("target", ["en", "fr"], 40)
vocabulary = lambda *pieces: {piece: id for id, piece in enumerate(dict.fromkeys(pieces))}
many = dict(directions=[("ja", "en"), ("en", "ja"), ("ja", "ja")])
m2m = dict(many, model=hf.M2M100ForConditionalGeneration, config=hf.M2M100Config, start="</s>")
mbart = dict(many, model=hf.MBartForConditionalGeneration, config=hf.MBartConfig, start="</s>", codes=dict(ja="ja_XX", en="en_XX"))
m2m_tokens = [f"__{code}__" for code in FAIRSEQ_LANGUAGE_CODES["m2m100"]]
learn("bpe", WORDS, 60, "bpe")
flores = dict(ja="jpn_Jpan", en="eng_Latn")
families = {
    "m2m100": dict(m2m, codes=dict(ja="ja", en="en"), token="__{}__", tokenizer=hf.M2M100Tokenizer(write_json("m2m.json", vocabulary("<s>", "<pad>", "</s>", "<unk>", *joint)), "joint.model", additional_special_tokens=m2m_tokens)),
    "nllb": dict(m2m, codes=flores, tokenizer=hf.NllbTokenizerFast("bpe.model", additional_special_tokens=[*flores.values(), "zho_Hans", "zho_Hant"])),
    "mbart50": dict(mbart, tokenizer=hf.MBart50TokenizerFast("joint.model")),
    "mbart": dict(mbart, tokenizer=hf.MBartTokenizerFast("joint.model")),
    "marian": dict(
        model=hf.MarianMTModel, config=functools.partial(hf.MarianConfig, activation_function="swish"), start="<pad>", directions=[("ja", "en"), ("ja", "fr")],
        tokenizer=hf.MarianTokenizer("source.model", "target.model", write_json("marian.json", vocabulary("</s>", "<unk>", ">>eng<<", ">>fra<<", *japanese, *western, "<pad>")), source_lang="ja", target_lang="mul"),
    ),
}

expected = {}
for name, family in families.items():
    tokenizer = family["tokenizer"]
    ids = dict(pad_token_id=tokenizer.pad_token_id, eos_token_id=tokenizer.eos_token_id, decoder_start_token_id=tokenizer.convert_tokens_to_ids(family["start"]))
    # Like the published M2M-100, it has a few more embeddings than tokens.
    size = max(tokenizer.get_vocab().values()) + (9 if name == "m2m100" else 1)
    model = family["model"](family["config"](vocab_size=size, **SHAPE, **ids))
    train(model, family)
    expected[name] = [answers(model, family, *direction, numbers) for direction in family["directions"] for numbers in NUMBERS]

    folder = f"models/{name}"
    onnx_export_from_model(model, f"export-{name}", task="text2text-generation-with-past", do_validation=False)
    os.makedirs(f"{folder}/onnx")
    for graph in ["encoder_model", "decoder_model_merged"]:
        shutil.copy(f"export-{name}/{graph}.onnx", f"{folder}/onnx")
    model.config.save_pretrained(folder)
    model.generation_config.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    if name == "m2m100":
        write_tokenizer(folder, tokenizer, joint)

write_json("models/expected.json", expected)
with tarfile.open(archive, "w:gz") as tar:
    tar.add("models", ".")
