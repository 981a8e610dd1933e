"""Writes the demo's pair with PyTorch 2.14 and transformers: a small Llama, and the same with
another activation in every layer and another epsilon in one."""

from __future__ import annotations

import re
from pathlib import Path

import torch
from transformers import LlamaConfig, LlamaModel


def llama(activation: str) -> LlamaModel:
    config = LlamaConfig(vocab_size=99, hidden_size=32, intermediate_size=64, num_hidden_layers=6,
                         num_attention_heads=4, hidden_act=activation, use_cache=False)
    return LlamaModel(config).eval()


def write(name: str, model: LlamaModel) -> None:
    program = torch.export.export(model, (torch.zeros(2, 7, dtype=torch.long),))
    text = re.sub(r"# File: \S*/site-packages/", "# File: ", str(program))
    (Path(__file__).parent / name).write_text(text, encoding="utf-8")


write("expected.txt", llama("silu"))
changed = llama("quick_gelu")
changed.layers[2].post_attention_layernorm.variance_epsilon = 3e-05
write("actual.txt", changed)
