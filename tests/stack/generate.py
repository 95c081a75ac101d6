"""Generates greedily with llama-cpp-python, and saves every step. Run by an environment's Python.

Arguments: the file to write, the prompt, how many tokens, and Llama's keywords as JSON. Any further
ones are the tokens to go on with, in place of the best.
"""

import json
import sys
from pathlib import Path

import llama_cpp

output, prompt, count, keywords, *given = sys.argv[1:]
llm = llama_cpp.Llama(n_ctx=256, **json.loads(keywords))
steps, tokens = [], llm.tokenize(prompt.encode())
for step in range(int(count)):
    llm.eval(tokens)
    logits = llama_cpp.llama_get_logits_ith(llm.ctx, -1)[: llm.n_vocab()]
    best = logits.index(max(logits))
    steps.append({"token": best, "logits": logits})
    tokens = [int(given[step]) if given else best]
Path(output).write_text(json.dumps(steps))
