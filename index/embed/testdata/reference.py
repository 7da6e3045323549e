"""Write reference.json: what sentence-transformers makes of some awkward texts.

    pip install sentence-transformers && python3 reference.py > reference.json
"""

import base64
import json

from sentence_transformers import SentenceTransformer

MODELS: dict[str, str] = {
    "english": "sentence-transformers/all-MiniLM-L6-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
TEXTS: list[str] = [
    "",
    "Keep all money in integer cents",
    "panic: parseHTTPHeader() got `retry_count=-1` in pkg/a.go:14 (v1.2.3, C++, $5 ~ 100%)",
    "Ça coûte 5 € — naïve İstanbul, Straße, ΟΔΟΣ, ﬁne Ｗｉｄｅ e\u0301",
    "修复oauth回调。ログイン画面のバグを直す 한국어 문장",
    "Почему платёж списывается дважды? لماذا فشل الدفع",
    "tabs\tand\r\nlines\u00a0and zero\u200bwidth \x07bell 🔴🦩 𓀀𓀁 " + "x" * 120,
    "The webhook arrives twice, so an order is created for each payment event. " * 20,
]

cases = {}
for name, repo in MODELS.items():
    model = SentenceTransformer(repo, device="cpu")
    model.max_seq_length = 128
    cases[name] = [
        {
            "text": text,
            "tokens": model.tokenizer(text, truncation=True, max_length=128)["input_ids"],
            "vector": base64.b64encode(vector.astype("<f4").tobytes()).decode(),
        }
        for text, vector in zip(TEXTS, model.encode(TEXTS, normalize_embeddings=True))
    ]
print(json.dumps(cases))
