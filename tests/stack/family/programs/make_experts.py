"""Saves a small mixture of experts, with seeded random weights and the real model's tokenizer."""

import sys

import torch
from transformers import AutoTokenizer, Qwen3MoeConfig, Qwen3MoeForCausalLM

tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
tokenizer.save_pretrained(sys.argv[1])
torch.manual_seed(0)
config = Qwen3MoeConfig(
    vocab_size=len(tokenizer),
    hidden_size=256,
    intermediate_size=256,
    moe_intermediate_size=256,
    num_hidden_layers=2,
    num_attention_heads=4,
    num_key_value_heads=2,
    head_dim=64,
    num_experts=8,
    num_experts_per_tok=2,
    norm_topk_prob=True,
    # Large enough for the experts to decide the logits.
    initializer_range=0.1,
)
Qwen3MoeForCausalLM(config).save_pretrained(sys.argv[1])
