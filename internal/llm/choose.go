package llm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"memvault/internal/config"
)

// New returns the client to ask about a session, or ErrOff or ErrLater. Work
// that belongs to no session passes an Origin with only a Dir.
func New(settings config.Extract, origin Origin) (*Client, error) {
	if settings.With == "rules" {
		return nil, ErrOff
	}
	ledger, err := userLedger()
	if err != nil {
		return nil, err
	}
	c := &Client{settings: settings, ledger: ledger}
	switch settings.With {
	case "auto":
		err = c.chooseOwnAgent(origin)
	case "agent":
		err = c.chooseAnyAgent(origin)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// chooseOwnAgent takes the session's agent, by the session's route, or none.
func (c *Client) chooseOwnAgent(origin Origin) (err error) {
	if origin.Agent == "" {
		if origin.Agent, err = onlyAgent(c.settings); err != nil {
			return err
		}
	}
	c.program = programOf(origin.Agent)
	if c.program == nil {
		return ErrOff
	}
	if !c.program.installed() {
		return c.later("it is not on PATH")
	}
	if c.route, err = c.program.resolve(origin); err != nil {
		return c.later(err.Error())
	}
	if cmp.Or(c.settings.Agent, origin.Agent) == origin.Agent {
		c.route.model = cmp.Or(c.settings.Model, c.route.model)
	}
	return nil
}

// onlyAgent returns the agent for work that has no session, if there is no doubt which.
func onlyAgent(settings config.Extract) (string, error) {
	switch installed := installedPrograms(); {
	case settings.Agent != "":
		return settings.Agent, nil
	case len(installed) == 0:
		return "", ErrOff
	case len(installed) > 1:
		return "", errors.New("several agents are installed; say which to ask with `memvault config set extract.agent NAME`")
	default:
		return installed[0].name, nil
	}
}

// chooseAnyAgent takes the agent that the user named, or the session's, or the first installed.
func (c *Client) chooseAnyAgent(origin Origin) error {
	candidates := []*program{programOf(c.settings.Agent)}
	if c.settings.Agent == "" {
		candidates = append([]*program{programOf(origin.Agent)}, programs()...)
	}
	first := slices.IndexFunc(candidates, func(p *program) bool { return p != nil && p.installed() })
	if first < 0 {
		c.program = cmp.Or(programOf(c.settings.Agent), claude())
		return c.later("it is not on PATH; install it, or change extract.agent")
	}
	c.program = candidates[first]
	user, _ := c.program.settings("")
	c.route = c.program.configured(user)
	if origin.Agent == c.program.name {
		if own, err := c.program.resolve(origin); err == nil {
			c.route = own
		}
	}
	c.route.doubt, c.route.model = "", c.settings.Model
	if c.program.name == "claude" {
		c.route.model = cmp.Or(c.route.model, "haiku")
	}
	return nil
}

func installedPrograms() []*program {
	return slices.DeleteFunc(programs(), func(p *program) bool { return !p.installed() })
}

func (c *Client) later(reason string) error {
	return fmt.Errorf("%s %w: %s", c.program.name, ErrLater, reason)
}
