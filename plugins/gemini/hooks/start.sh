#!/bin/sh
# The plugin's session-start hook. Without the binary it says, once, how to get it.
# usage: start.sh AGENT
if command -v memvault >/dev/null 2>&1; then
  exec memvault hook "$1"
fi

told=${XDG_STATE_HOME:-$HOME/.local/state}/memvault/plugin-notice-shown
[ -z "$MEMVAULT_OFF" ] && [ ! -e "$told" ] && mkdir -p "${told%/*}" && : >"$told" || exit 0

# Copilot shows the user nothing from a hook, so there the model passes it on.
key=systemMessage
[ -z "$COPILOT_PLUGIN_ROOT" ] || key=additionalContext
printf '{"%s": "%s %s"}\n' "$key" \
  'The memvault plugin is idle: the memvault program is not on PATH.' \
  'Install it with `go install ./cmd/memvault` in a clone of its repository, then run `memvault init --agent none` in your project.'
