"""What a text means: passages, and the neural models that read them.

`encoders`, `networks` and `bert_graph` import the extra `[semantic]`. Reach them through `loading`.
"""

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEFAULT_CROSS_ENCODER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
WORD_TABLE = "word-table"  # the name of the encoder that needs no extra
