package main

import (
	"errors"
	"io"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"memvault/hooks"
)

func newHookCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "hook AGENT [EVENT]",
		Short: "Handle one event of an agent's session",
		Long: `Read an agent's payload on standard input, record it, and print what to inject
in that agent's JSON shape. EVENT is needed only if the payload does not name it.

It exits 0 whatever happens, so as never to block the agent. Errors go to the
log, where ` + "`memvault doctor`" + ` finds them. MEMVAULT_OFF=1 turns it off.`,
		Example:            `  echo '{"hook_event_name": "SessionStart", "session_id": "1"}' | memvault hook claude`,
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !app.hook(args) {
				return cmd.Help()
			}
			return nil
		},
	}
}

// hook runs the hook, unless args ask for help. It parses them itself, since
// wrong usage must not fail, and building every command would slow each hook.
func (a *app) hook(args []string) (ran bool) {
	flags := pflag.NewFlagSet("hook", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	a.addGlobalFlags(flags)
	err := flags.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		return false
	}
	if err == nil && (flags.NArg() < 1 || flags.NArg() > 2) {
		err = errors.New("usage: memvault hook AGENT [EVENT]")
	}
	h := hooks.Hook{Agent: flags.Arg(0), Event: flags.Arg(1), Options: a.options}
	if err != nil {
		h.Report(err)
		return true
	}
	h.Program = program()
	h.Run(a.stdin, survivingWriter{a.stdout})
	return true
}

// A survivingWriter fails, rather than ending the process, when the agent has
// stopped listening. Only the few hooks that print pay for that.
type survivingWriter struct {
	io.Writer
}

func (w survivingWriter) Write(data []byte) (int, error) {
	signal.Ignore(syscall.SIGPIPE)
	return w.Writer.Write(data)
}
