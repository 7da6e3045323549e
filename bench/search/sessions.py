#!/usr/bin/env python3
"""Replays real later sessions through the Claude Code hooks, over a vault of earlier notes, and scores what is injected.

usage: sessions.py MEMVAULT DIR [--model]

DIR has notes.jsonl and sessions.jsonl, which bench/README.md describes.
"""
from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from collections import Counter
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.open()]


class Project:
    """A repository whose default branch holds the notes, and an empty file for each path."""

    def __init__(self, memvault: str, top: Path, notes: list[Row], paths: set[str]) -> None:
        self.memvault, self.dir = memvault, top / "project"
        hub = {k: v for k, v in os.environ.items() if k.startswith(("HF_", "SSL_"))}
        self.env = hub | {"HOME": str(top), "PATH": "/usr/bin:/bin", "MEMVAULT_NO_BACKGROUND": "1"}
        self.dir.mkdir()
        self.run("git", "init", "-qb", "main")
        self.run(memvault, "init", "--agent", "none")
        shift = datetime.now(timezone.utc) - timedelta(days=1) - max(datetime.fromisoformat(n["created"]) for n in notes)
        for note in notes:
            head = {k: note[k] for k in ("id", "type", "title", "description", "when", "files") if note[k]}
            head["created"] = (datetime.fromisoformat(note["created"]) + shift).strftime("%Y-%m-%dT%H:%M:%SZ")
            text = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in head.items())
            self.write(f".memory/{'notes' if note['keep'] else 'inbox'}/{note['id']}.md", f"---\n{text}---\n\n{note['body']}\n")
        for path in sorted(paths, reverse=True):
            if not (self.dir / path).exists():
                self.write(path, "\n")
        self.run("git", "add", "-A")
        self.run("git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", "commit", "-qm", "notes")

    def write(self, path: str, text: str) -> None:
        (self.dir / path).parent.mkdir(parents=True, exist_ok=True)
        (self.dir / path).write_text(text)

    def run(self, *argv: str, stdin: str = "") -> str:
        return subprocess.run(argv, cwd=self.dir, env=self.env, input=stdin, capture_output=True, text=True, check=True).stdout

    def inject(self, session: str, number: int, event: Row) -> str:
        tool = {"hook_event_name": "PostToolUse", "tool_use_id": f"t{number}", "tool_response": {}}
        if event["kind"] == "start":
            payload = {"hook_event_name": "SessionStart", "source": "startup"}
        elif event["kind"] == "prompt":
            payload = {"hook_event_name": "UserPromptSubmit", "prompt": event["text"]}
        elif event["kind"] == "command":
            payload = tool | {"tool_name": "Bash", "tool_input": {"command": event["command"]}}
            if "error" in event:
                payload |= {"hook_event_name": "PostToolUseFailure", "error": event["error"]}
        else:
            payload = tool | {"tool_name": event["kind"].title(), "tool_input": {"file_path": str(self.dir / event["path"])}}
        out = self.run(self.memvault, "hook", "claude", stdin=json.dumps(payload | {"session_id": session, "cwd": str(self.dir)}))
        return json.loads(out).get("hookSpecificOutput", {}).get("additionalContext", "") if out.strip() else ""


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


def score(project: Project, notes: list[Row], sessions: list[Row]) -> Row:
    """A note is delivered when its id and the start of its reason arrive together."""
    count: Counter[str] = Counter()
    tokens = []
    for session in sessions:
        useful, delivered, size = {h["id"] for h in session["helps"]}, set(), 0
        for number, event in enumerate([{"kind": "start"}, *session["events"]]):
            text = project.inject(session["id"], number, event)
            size += len(text.encode())
            named = [n for n in notes if n["id"] in text]
            delivered |= {n["id"] for n in named if letters(n["description"])[:30] in letters(text)}
            count["injections"] += bool(text)
            if "helps" in event:
                count["prompt notes"] += len(event["helps"])
                count["prompt notes in time"] += len(delivered & set(event["helps"]))
                count["prompts"] += 1
                count["prompts undisturbed"] += {n["id"] for n in named} <= useful | {*event["helps"], *event["related"]}
        count["delivered"] += len(delivered)
        count["useful"] += len(useful)
        count["useful delivered"] += len(useful & delivered)
        count["repeated"] += len(session["repeated"])
        count["repeated delivered"] += len(delivered & set(session["repeated"]))
        tokens.append(size // 4)
    return dict(count) | {"mean tokens": round(statistics.mean(tokens))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memvault")
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", action="store_true", help="run `model pull` first")
    args = parser.parse_args()
    notes, sessions = rows(args.data / "notes.jsonl"), rows(args.data / "sessions.jsonl")
    paths = {f for n in notes for f in n["files"]} | {e["path"] for s in sessions for e in s["events"] if "path" in e}
    with tempfile.TemporaryDirectory() as top:
        project = Project(os.path.abspath(args.memvault), Path(top), notes, paths)
        if args.model:
            project.run(project.memvault, "model", "pull")
        project.run(project.memvault, "reindex")
        print(json.dumps(score(project, notes, sessions)))


if __name__ == "__main__":
    main()
