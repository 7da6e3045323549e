#!/bin/sh
# This made home.zip, with release 24e50ba on PATH, an empty HOME=/tmp/release/home and MEMVAULT_NO_BACKGROUND=1.
# The private key in it protects nothing else.
set -eu
cd "$HOME"
git config --global user.name dev
git config --global user.email dev@example.com
git init -q -b main --template= shop
cd shop
mkdir -p .claude docs/adr
printf '{"model":"opus","hooks":{}}' >.claude/settings.json
printf 'package shop\n\nfunc Total(cents []int) (sum int) {\n\tfor _, c := range cents {\n\t\tsum += c\n\t}\n\treturn sum\n}\n' >total.go
printf '# Use one queue\n\nStatus: accepted\n\nOne queue is enough for the ibis service.\n' >docs/adr/0001-use-one-queue.md
git add -A
git commit -qm Start
git tag unwired

memvault init --agent claude --ci github
memvault note add 'Keep all money in integer cents' --type decision --file total.go:3-8
memvault key add age1ql3z7hjy54pw3hyww5ayyfg7zqgvc7w3j2elw8zmrj2kg5sfn9aqmcac8p --name ci
memvault note add 'Zebrafish acquisition closes in March' --type decision --encrypt
git add -A
git commit -qm Notes

# One note is imported and then deleted by hand, one is removed, and one is lost.
memvault import markdown docs/adr
rm .memory/decisions/*use-one-queue*
id=$(memvault note add 'Removed narwhal')
memvault export --format jsonl | grep narwhal >../removed.json
memvault note remove "$id"
memvault note add 'Walrus in the inbox' --inbox
memvault note add 'Cleaned otter'
rm .memory/observations/*/*otter*

# A work tree is removed with a draft in it, and leaves its index behind.
git worktree add -q ../task -b task
memvault -C ../task note add 'Puffin from a worktree'
memvault -C ../task search zebrafish
git worktree remove --force ../task

# A session has finished one turn, and begun another.
hook() { echo "$1" | memvault hook claude; }
hook '{"hook_event_name":"SessionStart","session_id":"s","source":"startup"}'
hook '{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"From now on we always name queues after a pelican, because the dashboard groups them by it"}'
hook '{"hook_event_name":"Stop","session_id":"s","last_assistant_message":"Understood."}'
memvault distill
hook '{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"From now on we never deploy on the day of the heron, because nobody is on call then"}'

cd ..
rm .gitconfig .config/memvault/projects.yaml
python3 -m zipfile -c ../home.zip .config removed.json shop
