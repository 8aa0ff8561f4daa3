"""Takes JoeyNMT or Eole from raw files to a saved model, and prints the seconds. Then, off the clock, it translates the
dev source with a beam of 5. Neither spends any of its time on validation."""

import gzip
import json
import os
import subprocess
import sys
import time
from pathlib import Path

began = time.perf_counter()
job = json.loads(sys.argv[1])
os.chdir(job["folder"])

import sentencepiece  # noqa: E402


def prepare():
    """Plain files, one joint subword model, and its pieces."""
    for name, path in job["files"].items():
        Path(name).write_bytes((gzip.open if path.endswith(".gz") else open)(path, "rb").read())
    options = {"model_type": "bpe", "vocab_size": job["vocabulary"], "normalization_rule_name": "identity"}
    sentencepiece.SentencePieceTrainer.train(input="train.ja,train.en", model_prefix="bpe", minloglevel=2, **options)
    return [line.split("\t")[0] for line in Path("bpe.vocab").read_text().splitlines()[3:]]


def joeynmt(pieces):
    Path("vocab").write_text("".join(f"{piece}\n" for piece in pieces))
    text = {"level": "bpe", "voc_file": "vocab", "tokenizer_cfg": {"model_file": "bpe.model"}}
    stack = {
        "type": "transformer",
        "num_layers": job["layers"],
        "num_heads": 4,
        "hidden_size": job["width"],
        "ff_size": job["feedForward"],
        "dropout": job["dropout"],
        "layer_norm": "pre",
        "embeddings": {"embedding_dim": job["width"], "scale": True},
    }
    config = {
        "name": "peer",
        "model_dir": "model",
        "use_cuda": False,
        "data": {"train": "train", "dev": "dev", "dataset_type": "plain", "src": {"lang": "ja", **text}, "trg": {"lang": "en", **text}},
        "testing": {"beam_size": 5, "beam_alpha": 1.0, "batch_size": 64, "max_output_length": 60},
        "training": {
            "optimizer": "adamw",
            "adam_betas": [0.9, 0.98],
            "scheduling": "warmupinversesquareroot",
            "learning_rate": job["rate"],
            "learning_rate_min": 1e-8,
            "learning_rate_warmup": job["warmup"],
            "normalization": "tokens",
            "label_smoothing": 0.1,
            "clip_grad_norm": 1.0,
            "batch_type": "token",
            "batch_size": job["batchTokens"],
            "epochs": 1000,
            "updates": job["steps"],
            "validation_freq": 10**6,
        },
        "model": {
            "initializer": "xavier_uniform",
            "init_gain": job["gain"],
            "embed_initializer": "normal",
            "embed_init_weight": job["deviation"],
            "tied_embeddings": True,
            "tied_softmax": True,
            "encoder": stack,
            "decoder": stack,
        },
    }
    command = [sys.executable, "-m", "joeynmt"]
    return config, [*command, "train", "config.yaml", "--skip-test"], [*command, "translate", "config.yaml"]


def eole(pieces):
    Path("vocab").write_text("".join(f"{piece}\t1\n" for piece in pieces))
    config = {
        "seed": 1,
        "src_vocab": "vocab",
        "share_vocab": True,
        "data": {"corpus": {"path_src": "train.ja", "path_tgt": "train.en"}},
        "transforms": ["sentencepiece"],
        "transforms_configs": {"sentencepiece": {"src_subword_model": "bpe.model", "tgt_subword_model": "bpe.model"}},
        "model": {
            "architecture": "transformer",
            "layers": job["layers"],
            "heads": 4,
            "hidden_size": job["width"],
            "transformer_ff": job["feedForward"],
            "share_embeddings": True,
            "share_decoder_embeddings": True,
            "embeddings": {"word_vec_size": job["width"], "position_encoding_type": "SinusoidalInterleaved"},
        },
        "training": {
            "model_path": "model",
            "compute_dtype": "fp32",
            "self_attn_backend": "pytorch",
            "optim": "adamw",
            "adam_beta2": 0.98,
            "decay_method": "cosine",
            "learning_rate": job["rate"],
            "warmup_steps": job["warmup"],
            "param_init_method": "normal",
            "param_init": job["deviation"],
            "normalization": "tokens",
            "label_smoothing": 0.1,
            "max_grad_norm": 1,
            "dropout": [job["dropout"]],
            "attention_dropout": [0],
            "batch_type": "tokens",
            "batch_size": job["batchTokens"],
            "bucket_size": 25000,
            "num_workers": 0,
            "train_steps": job["steps"],
            "save_checkpoint_steps": job["steps"],
            "valid_steps": 10**6,
            "log_attention_entropy": False,
        },
    }
    command = [sys.executable, "-m", "eole.bin.main"]
    search = ["-beam_size", "5", "-length_penalty", "avg", "-max_length", "60", "-self_attn_backend", "pytorch"]
    files = ["-model_path", "model", "-src", "dev.ja", "-output", "dev.out"]
    return config, [*command, "train", "-config", "config.yaml"], [*command, "predict", *files, *search]


import yaml  # noqa: E402

config, train, translate = {"JoeyNMT": joeynmt, "Eole": eole}[job["peer"]](prepare())
Path("config.yaml").write_text(yaml.safe_dump(json.loads(json.dumps(config))))
with open("log", "w") as log:
    subprocess.run(train, stdout=log, stderr=log, check=True)
    print(time.perf_counter() - began)
    # JoeyNMT translates from standard input to standard output, and Eole opens the same two files itself.
    with open("dev.ja") as source, open("dev.out", "w") as output:
        subprocess.run(translate, stdin=source, stdout=output, stderr=log, check=True)
