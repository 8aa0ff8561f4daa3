"""Exports a masked language model to ONNX, with the inputs, output and layout of the hub's Transformers.js models.

Usage: .venv/bin/python tools/oracles/export_masked_model.py MODEL FOLDER
"""

import os
import sys
import warnings

# transformers needs an older tokenizers than the other oracles, so the two have a folder of their own.
sys.path.insert(0, os.path.join(sys.prefix, "transformers"))

import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer, logging

logging.set_verbosity_error()
logging.disable_progress_bar()
warnings.simplefilter("ignore")


class Logits(torch.nn.Module):
    def __init__(self, model, names):
        super().__init__()
        self.model, self.names = model, names

    def forward(self, *inputs):
        return self.model(**dict(zip(self.names, inputs))).logits


def export(model, tokenizer, folder, opset=14):
    os.makedirs(os.path.join(folder, "onnx"), exist_ok=True)
    model.config.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    # With padding, so that the trace keeps the attention mask.
    example = tokenizer(["a b c", "a"], padding=True, return_tensors="pt")
    names = list(example)
    torch.onnx.export(
        Logits(model, names).eval(),
        tuple(example.values()),
        os.path.join(folder, "onnx", "model.onnx"),
        input_names=names,
        output_names=["logits"],
        dynamic_axes={name: {0: "batch_size", 1: "sequence_length"} for name in [*names, "logits"]},
        opset_version=opset,
        dynamo=False,
    )


if __name__ == "__main__":
    name, folder = sys.argv[1:]
    model = AutoModelForMaskedLM.from_pretrained(name, attn_implementation="eager", use_kernels=False)
    export(model, AutoTokenizer.from_pretrained(name), folder)
