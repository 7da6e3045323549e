# Part of run.sh: plays a scenario's first turn in a terminal, and writes all that
# the screen showed to client.log.
# shellcheck shell=bash disable=SC2154

case $client in
  claude)
    merge ~/.claude.json '.hasCompletedOnboarding = true | .customApiKeyResponses.approved = ["dummy"]'
    cmd=(claude) ;;
  codex)
    grep -qF "$project" ~/.codex/config.toml || printf '[projects."%s"]\ntrust_level = "trusted"\n' "$project" >>~/.codex/config.toml
    cmd=(codex --model gpt-6.3-astra --no-daemon --dangerously-bypass-hook-trust) ;; # with an older model it offers an upgrade
  gemini) cmd=(gemini --prompt-interactive) ;;
  copilot) cmd=(copilot --interactive) ;;
  opencode) cmd=(opencode --prompt) ;;
  *) echo "no terminal for $client" >&2; exit 64 ;;
esac

tmux=(tmux -S "$out/tmp/tmux")
"${tmux[@]}" new-session -d -x 400 -y 60 "${cmd[@]}" "$(jq -r '.turns[0].prompt' "$scenario")"
terminal=$("${tmux[@]}" display-message -p '#{pane_pid}')

# A toast comes and goes, and a hook's line may follow the answer.
answer=$(jq -r '.turns[0].steps[-1].say' "$scenario")
deadline=$((SECONDS + limit)) left=6
while ((left > 0 && SECONDS < deadline)); do
  sleep 0.5
  "${tmux[@]}" capture-pane -p | tee "$out/tmp/screen" >>"$out/client.log"
  ! grep -qF "$answer" "$out/tmp/screen" || left=$((left - 1))
done
"${tmux[@]}" kill-server
# Its last hooks run as it exits.
while pgrep --session "$terminal" --runstates D,R,S >/dev/null && ((SECONDS < deadline)); do sleep 0.2; done
await_notes
((left == 0))
