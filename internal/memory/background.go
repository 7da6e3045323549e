package memory

import (
	"context"
	"errors"
	"fmt"
	"os"

	"memvault/index"
	"memvault/internal/proc"
	"memvault/internal/recall"
)

// Upkeep is the work that follows each turn, too slow for a hook.
func (m *Memory) Upkeep(context.Context) error {
	return errors.Join(m.Refresh(index.Verify), m.tendCopies(), m.warmMarks(), recall.PruneTold(m.toldDir(), m.Now()))
}

// StartBackground starts the detached child, once.
func (m *Memory) StartBackground() {
	if m.Program == "" || os.Getenv("MEMVAULT_NO_BACKGROUND") != "" {
		return
	}
	args := []string{"distill", "--background", "-C", m.Dir}
	if found, err := Locate(Options{Dir: m.Dir}); err != nil || found.Vault.Dir != m.Vault.Dir {
		args = append(args, "--vault", m.Vault.Dir)
	}
	if err := proc.Detach(m.Program, args...); err != nil {
		m.Log.Error("cannot start the distiller", "error", fmt.Errorf("%w; run `memvault distill`", err))
	}
	m.Program = ""
}
