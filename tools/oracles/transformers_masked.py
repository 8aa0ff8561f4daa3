"""Says what transformers' masked language models put in the gap of each of `texts`, which are [before, after].

`real` names a model's folder. Small models with random weights are also made in `folder`, in each form that the hub has.
"""

import json
import os
import sys

from export_masked_model import export  # It also puts transformers on the path.

import ipadic
import MeCab
import torch
import transformers as hf
from tokenizers import ByteLevelBPETokenizer

question = json.load(sys.stdin.buffer)
torch.manual_seed(1)
torch.set_num_threads(1)
text = question["text"]
tagger = MeCab.Tagger(f"{ipadic.MECAB_ARGS} -Owakati")


@torch.no_grad()
def fill(model, tokenizer, prepare=lambda part: part):
    results = []
    for before, after in question["texts"]:
        batch = tokenizer(prepare(before) + tokenizer.mask_token + prepare(after), return_tensors="pt")
        best = model.eval()(**batch).logits[batch["input_ids"] == tokenizer.mask_token_id][0].softmax(-1)
        best = best.topk(min(300, len(best)))
        results.append(list(zip(tokenizer.convert_ids_to_tokens(best.indices.tolist()), best.values.tolist())))
    return results


def random_model(kind, tokenizer, **settings):
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 48, "hidden_dim": 48}
    config = hf.AutoConfig.for_model(kind, vocab_size=len(tokenizer), max_position_embeddings=64, **sizes, **settings)
    model = hf.AutoModelForMaskedLM.from_config(config, attn_implementation="eager")
    # Biases start at zero and norms at one, which would hide a mix-up among them.
    for tensor in model.parameters():
        tensor.data += torch.randn_like(tensor) * 0.15
    return model


def folder_of(name):
    os.makedirs(os.path.join(question["folder"], name), exist_ok=True)
    return os.path.join(question["folder"], name)


def write_pieces(name, words):
    letters = sorted(set("".join(words)))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted({*words, *letters}), *(f"##{c}" for c in letters)]
    with open(os.path.join(folder_of(name), "vocab.txt"), "w") as file:
        file.writelines(f"{piece}\n" for piece in pieces)
    return {piece: id for id, piece in enumerate(pieces)}


answers = {}
words = tagger.parse(text).split()

for name, kind, opset in (("onnx", "bert", 18), ("distilbert", "distilbert", 12)):
    tokenizer = hf.BertTokenizer(write_pieces(name, words), do_lower_case=False)
    tokenizer.model_input_names = ["input_ids", "attention_mask", *(["token_type_ids"] if kind == "bert" else [])]
    model = random_model(kind, tokenizer)
    answers[name] = fill(model, tokenizer)
    export(model, tokenizer, folder_of(name), opset)

learner = ByteLevelBPETokenizer()
learner.train_from_iterator([text.encode("ascii", "ignore").decode()], 330, 1, False, ["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
learner.save_model(folder_of("roberta"))
tokenizer = hf.RobertaTokenizer.from_pretrained(folder_of("roberta"))
model = random_model("roberta", tokenizer)
answers["roberta"] = fill(model, tokenizer)
export(model, tokenizer, folder_of("roberta"))

# An uncased BERT in half precision, with a list of pieces and no other tokenizer file.
tokenizer = hf.BertTokenizer(write_pieces("half", [word.lower() for word in words]))
model = random_model("bert", tokenizer).half()
model.save_pretrained(folder_of("half"))
answers["half"] = fill(model.float(), tokenizer)

# As Tohoku University's BERTs are: MeCab's words, a list of pieces, and a pickle.
folder = folder_of("japanese")
write_pieces("japanese", words)
tokenizer = hf.BertJapaneseTokenizer(os.path.join(folder, "vocab.txt"), do_lower_case=False, word_tokenizer_type="basic")
tokenizer.word_tokenizer.tokenize = lambda part, **_: part.split()
model = random_model("bert", tokenizer)
answers["japanese"] = fill(model, tokenizer, lambda part: tagger.parse(part).strip())
model.config.save_pretrained(folder)
torch.save({**model.state_dict(), "bert.embeddings.position_ids": torch.arange(64)[None]}, f"{folder}/pytorch_model.bin")
with open(os.path.join(folder, "tokenizer_config.json"), "w") as file:
    json.dump({"do_lower_case": False, "subword_tokenizer_type": "wordpiece", "word_tokenizer_type": "mecab"}, file)

if question.get("real"):
    model = hf.AutoModelForMaskedLM.from_pretrained(question["real"], use_kernels=False)
    answers["real"] = fill(model, hf.AutoTokenizer.from_pretrained(question["real"]))
json.dump(answers, sys.stdout)
