"""Writes a Honyaku model folder's weights as a CTranslate2 model, whose tokens are the ids written as text.

Usage: ctranslate2_convert.py MODEL OUT. It takes a plain pre-norm model with one vocabulary.
"""

import json
import sys
from pathlib import Path

import numpy as np
from ctranslate2.specs import TransformerSpec
from safetensors.numpy import load_file

model, out = map(Path, sys.argv[1:])
shape = json.loads((model / "config.json").read_text())["shape"]
weights = load_file(model / "model.safetensors")
embedding = weights["embedding.weight"]


def set_norm(spec, name):
    spec.gamma, spec.beta = weights[f"{name}.norm.scale"], weights[f"{name}.norm.shift"]


def set_linear(spec, name, *parts):
    """CTranslate2 keeps the products of one input as one matrix."""
    matrices = [weights[f"{name}.{part}.weight"] for part in parts]
    biases = [weights.get(f"{name}.{part}.bias", np.zeros(len(each), "float32")) for part, each in zip(parts, matrices)]
    spec.weight, spec.bias = np.concatenate(matrices), np.concatenate(biases)


def set_stack(spec, stack):
    set_norm(spec.layer_norm, stack)
    angles = np.arange(1024)[:, None] * 10000 ** (-np.arange(0, shape["width"], 2) / shape["width"])
    spec.position_encodings.encodings = np.stack([np.sin(angles), np.cos(angles)], 2).reshape(1024, -1).astype("float32")
    for index, layer in enumerate(spec.layer):
        name = f"{stack}.{index}"
        set_norm(layer.self_attention.layer_norm, f"{name}.self")
        for linear, parts in zip(layer.self_attention.linear, [["query", "key", "value"], ["output"]]):
            set_linear(linear, f"{name}.self", *parts)
        if stack == "decoder":
            set_norm(layer.attention.layer_norm, f"{name}.memory")
            for linear, parts in zip(layer.attention.linear, [["query"], ["key", "value"], ["output"]]):
                set_linear(linear, f"{name}.cross", *parts)
        set_norm(layer.ffn.layer_norm, f"{name}.feedForward")
        set_linear(layer.ffn.linear_0, f"{name}.feedForward", "in")
        set_linear(layer.ffn.linear_1, f"{name}.feedForward", "out")


spec = TransformerSpec.from_config((shape["encoderLayers"], shape["decoderLayers"]), shape["heads"])
set_stack(spec.encoder, "encoder")
set_stack(spec.decoder, "decoder")
spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = spec.decoder.projection.weight = embedding
tokens = [str(index) for index in range(len(embedding))]
spec.register_source_vocabulary(tokens)
spec.register_target_vocabulary(tokens)
spec.config.unk_token, spec.config.bos_token, spec.config.eos_token = tokens[:3]
spec.config.decoder_start_token = spec.config.bos_token
spec.config.add_source_eos = True
spec.validate()
spec.optimize()
out.mkdir()
spec.save(str(out))
