"""LightRAG's own server, with one token for each byte. Its usual tokenizer would download a vocabulary as it starts."""

import tiktoken
import tiktoken.registry

for name in ("o200k_base", "cl100k_base"):
    ranks = {bytes([byte]): byte for byte in range(256)}
    tiktoken.registry.ENCODINGS[name] = tiktoken.Encoding(name, pat_str=r"\S+|\s+", mergeable_ranks=ranks, special_tokens={})

from lightrag.api.lightrag_server import main

main()
