"""Print, as JSON, the ten best documents for each query of a set by SQLite FTS5.

It is BM25 with Porter stemming over any of the query's words but the commonest.
Titles count three times, and Chinese and Japanese are split into pairs.
"""

import json
import re
import sqlite3
import sys
from pathlib import Path

COMMONEST: set[str] = set(
    "i me my we us our you your he him his she her it its they them their this that these those "
    "a an the some any all each both such other more most what which who whom whose when where why how "
    "am is are was were be been being do does did doing have has had having can could will would should "
    "and or but if because as so than then while of in on at to for from by with into about after before during "
    "here there again also just too very s t d m ll re ve".split()
)


def records(name: str) -> list[dict[str, str]]:
    with Path(sys.argv[1], name).open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def spaced(text: str) -> str:
    pieces = re.split("([\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+)", text)
    for i in range(1, len(pieces), 2):
        pieces[i] = " ".join(a + b for a, b in zip(pieces[i], pieces[i][1:])) or pieces[i]
    return " ".join(pieces)


scopes: dict[str, sqlite3.Connection] = {}
for doc in records("corpus.jsonl"):
    if doc["scope"] not in scopes:
        scopes[doc["scope"]] = sqlite3.connect(":memory:")
        scopes[doc["scope"]].execute("CREATE VIRTUAL TABLE t USING fts5(title, text, id UNINDEXED, tokenize=porter)")
    scopes[doc["scope"]].execute("INSERT INTO t VALUES (?, ?, ?)", (spaced(doc["title"]), spaced(doc["text"]), doc["id"]))

best: dict[str, list[str]] = {}
for query in records("queries.jsonl"):
    words = set(re.findall(r"[^\W_]+", spaced(query["text"]).lower()))
    match = " OR ".join(f'"{word}"' for word in sorted(words - COMMONEST or words or {""}))
    rows = scopes[query["scope"]].execute("SELECT id FROM t(?) ORDER BY bm25(t, 3, 1), rowid LIMIT 10", (match,))
    best[query["id"]] = [row[0] for row in rows]
print(json.dumps(best))
