"""Builds Marian models with random weights, saves them as the hub has them, and says what transformers makes of them.

Each of `models` has a `folder`, `config` settings, a `format` (safetensors, zip or old), a `dtype` and `pairs` to score.
"""

import json
import os
import sys
import warnings

# transformers needs an older tokenizers than the other oracles, so the two have a folder of their own.
sys.path.insert(0, os.path.join(sys.prefix, "transformers"))

import sentencepiece
import torch
from transformers import MarianConfig, MarianMTModel, MarianTokenizer, logging

logging.disable_progress_bar()
warnings.filterwarnings("ignore", "Recommended: pip install sacremoses")
question = json.load(sys.stdin.buffer)
torch.manual_seed(1)
torch.set_num_threads(1)


def learn(side):
    prefix = os.path.join(question["scratch"], side)
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(question[side]), model_prefix=prefix, vocab_size=300, hard_vocab_limit=False, minloglevel=2
    )
    model = sentencepiece.SentencePieceProcessor(model_file=f"{prefix}.model")
    return [model.id_to_piece(id) for id in range(3, len(model))]


def write_vocabulary(name, pieces):
    """In an order of its own, and with the padding last, as OPUS-MT's are."""
    tokens = ["</s>", "<unk>", *sorted(set(pieces)), "<pad>"]
    path = os.path.join(question["scratch"], name)
    with open(path, "w") as file:
        json.dump({token: id for id, token in enumerate(tokens)}, file)
    return path, len(tokens)


def save(case, source, target):
    separate = not case["config"].get("share_encoder_decoder_embeddings", True)
    pieces = source + case.get("languageTokens", [])
    vocabulary, size = write_vocabulary("vocab.json", pieces if separate else pieces + target)
    target_vocabulary, target_size = write_vocabulary("target_vocab.json", target) if separate else (None, size)
    files = [os.path.join(question["scratch"], f"{side}.model") for side in ("source", "target")]
    languages = {"source_lang": "ja", "target_lang": "en"}
    tokenizer = MarianTokenizer(*files, vocabulary, target_vocabulary, separate_vocabs=separate, **languages)
    tokenizer.save_pretrained(case["folder"])

    sizes = {"d_model": 32, "encoder_layers": 2, "decoder_layers": 2, "vocab_size": size, "decoder_vocab_size": target_size}
    for stack in ("encoder", "decoder"):
        sizes |= {f"{stack}_attention_heads": 4, f"{stack}_ffn_dim": 48}
    ids = {"pad_token_id": min(size, target_size) - 1, "decoder_start_token_id": target_size - 1}
    model = MarianMTModel(MarianConfig(**(sizes | ids | case["config"])))
    # Biases start at zero and norms at one, which would hide a mix-up among them.
    for name, tensor in [*model.named_parameters(), ("bias", model.final_logits_bias)]:
        if "embed_positions" not in name:
            tensor.data += torch.randn_like(tensor) * sizes["d_model"] ** -0.5
    model.to(getattr(torch, case["dtype"])).save_pretrained(case["folder"])
    if case["format"] != "safetensors":
        os.remove(os.path.join(case["folder"], "model.safetensors"))
        state = model.state_dict()
        # A tensor may lie in its storage in any order.
        name = "model.encoder.layers.0.fc1.weight"
        state[name] = state[name].T.contiguous().T
        torch.save(state, os.path.join(case["folder"], "pytorch_model.bin"))


@torch.no_grad()
def measure(case):
    tokenizer = MarianTokenizer.from_pretrained(case["folder"])
    model = MarianMTModel.from_pretrained(case["folder"], dtype=torch.float32, use_kernels=False).eval()
    if case["dtype"] != "float32":
        # The sinusoids are no weights, and were rounded only because the whole model was.
        for table in (model.model.encoder.embed_positions, model.model.decoder.embed_positions):
            table.weight.data = table.create_weight()
    results = []
    for pair in case["pairs"]:
        batch = tokenizer(pair["source"], text_target=pair["target"], return_tensors="pt")
        gains = model(**batch).logits.log_softmax(-1).gather(-1, batch["labels"][..., None])
        ids = {"source": batch["input_ids"][0].tolist(), "target": batch["labels"][0].tolist()}
        results.append({**ids, "logProbability": gains.sum().item()})
    if case["format"] == "old":
        # transformers no longer reads this format, so the same tensors are put into it only now.
        path = os.path.join(case["folder"], "pytorch_model.bin")
        torch.save(torch.load(path, mmap=False), path, _use_new_zipfile_serialization=False)
    return results


pieces = learn("source"), learn("target")
for case in question["models"]:
    save(case, *pieces)
json.dump([measure(case) for case in question["models"]], sys.stdout)
