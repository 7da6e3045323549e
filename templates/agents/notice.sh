#!/bin/sh
# Says, once, how to get the binary if it is missing. The plugin's copy has no
# ".sh", for which Claude Code on Windows would put "bash" before the whole hook.
command -v memvault >/dev/null 2>&1 && exit

told=${XDG_STATE_HOME:-$HOME/.local/state}/memvault/plugin-notice-shown
[ -z "$MEMVAULT_OFF" ] && [ ! -e "$told" ] && mkdir -p "${told%/*}" && : >"$told" || exit 0

# Copilot shows the user nothing from a hook, so there the model passes it on.
key=systemMessage
[ -z "$COPILOT_PLUGIN_ROOT" ] || key=additionalContext
printf '{"%s": "%s %s"}\n' "$key" \
  'The memvault plugin is idle: the memvault program is not on PATH.' \
  'Install it with `go install ./cmd/memvault` in a clone of its repository, then run `memvault init --agent none` in your project.'
