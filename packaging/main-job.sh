#!/usr/bin/env bash
# Does a new user's first day with the memvault on PATH, in an empty folder:
# a session is captured, and a note is written, recalled, committed and reviewed.
set -euo pipefail

# expect TEXT fails unless its input holds TEXT.
expect() {
  local output
  output=$(cat)
  [[ $output == *"$1"* ]] || { printf 'expected "%s" in:\n%s\n' "$1" "$output" >&2 && exit 1; }
}

# hook SESSION EVENT [FIELDS] runs the command that init wired, as the agent does.
hook() {
  local command
  command=$(sed -n 's/.*"command": "\(memvault hook .*\)",\?$/\1/p' .claude/settings.json | sort -u)
  sh -c "$command" <<<"{\"session_id\": \"$1\", \"cwd\": \"$PWD\", \"hook_event_name\": \"$2\"${3:+, $3}}"
}

git init -q -b main shop
cd shop
git config user.name Dev
git config user.email dev@example.com
printf 'def total(prices):\n    cents = [round(p * 100) for p in prices]\n    return sum(cents)\n' >checkout.py
git add .
git commit -qm 'Add checkout'
memvault init --agent claude >/dev/null
memvault config set --user extract.with rules >/dev/null

hook one SessionStart '"source": "startup"' >/dev/null
hook one UserPromptSubmit '"prompt": "Why is the checkout total off by one cent for some orders?"' >/dev/null
hook one PostToolUse "\"tool_name\": \"Edit\", \"tool_input\": {\"file_path\": \"$PWD/checkout.py\"}" >/dev/null
hook one Stop '"last_assistant_message": "The total was truncated after adding floats, so each price is now rounded first."' >/dev/null
hook one SessionEnd >/dev/null
memvault distill >/dev/null
memvault search truncated | expect 'checkout total'

memvault note add 'Keep all money in integer cents' --type decision --file checkout.py:1-3 --body 'Floats lost a cent.' >/dev/null
git add .
git commit -qm 'Add memory'
hook two PostToolUse "\"tool_name\": \"Read\", \"tool_input\": {\"file_path\": \"$PWD/checkout.py\"}" | expect 'integer cents'
memvault code outline checkout.py | expect 'def total(prices)'

git switch -qc floats
sed -i 's/round(p \* 100)/p * 100.0/' checkout.py
git commit -qam 'Use floats'
{ memvault review || echo "exit $?"; } | tee ../review.txt | expect 'Keep all money in integer cents'
expect 'exit 3' <../review.txt
memvault check
