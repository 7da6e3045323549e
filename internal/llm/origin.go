package llm

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"memvault/internal/event"
	"memvault/internal/proc"
	"memvault/internal/textutil"
)

// An Origin says where a session's own requests went. It holds no secret.
type Origin struct {
	Agent string `json:"agent,omitempty"`
	Model string `json:"model,omitempty"`
	// Dir is the folder whose settings the agent read.
	Dir        string `json:"dir,omitempty"`
	Transcript string `json:"transcript,omitempty"`
	// Endpoint and Account are hashes of what chose them. They are empty for a
	// session that no hook saw.
	Endpoint string `json:"endpoint,omitempty"`
	Account  string `json:"account,omitempty"`
}

// OriginOf returns the origin of the session whose hook this process is. A hook
// inherits the agent's environment, with what the agent's settings added to it.
func OriginOf(e event.Event) Origin {
	origin := Origin{Agent: e.Agent, Model: e.Model, Dir: e.Dir, Transcript: e.Transcript}
	p := programOf(e.Agent)
	if p == nil {
		return origin
	}
	origin.Dir = cmp.Or(os.Getenv(p.projectVariable), e.Dir)
	user, project := p.settings(origin.Dir)
	origin.Endpoint, origin.Account = p.inherited(user, project).hashes()
	if p.namesEndpoint != nil && slices.ContainsFunc(proc.Caller().Args(), p.namesEndpoint) {
		origin.Endpoint = "given on the command line" // which no later process has
	}
	return origin
}

// A layer is what one source of settings says of the endpoint and the account.
type layer struct {
	env      map[string]string
	settings object
}

// A route is how to have a program reach a model.
type route struct {
	layer
	model string
	// provider is the program's own name for the endpoint, if it has several.
	provider string
	// dir is the project, if its settings are among the route's.
	dir string
	// doubt says why this may not be the session's route. Only a person's
	// request then takes it.
	doubt string
}

// inherited returns the route that this process's environment makes.
func (p *program) inherited(files ...layer) route {
	r := route{layer: layer{env: p.routing(environment()), settings: object{}}}
	for _, file := range files {
		merge(r.settings, file.settings)
	}
	return r
}

// configured returns the route of a session that would be started from this process.
func (p *program) configured(files ...layer) route {
	env := environment()
	for _, file := range files {
		maps.Copy(env, file.env)
	}
	if p.environmentWins {
		maps.Copy(env, environment())
	}
	r := p.inherited(files...)
	r.env = p.routing(env)
	return r
}

// resolve finds the route that a session took.
func (p *program) resolve(origin Origin) (route, error) {
	user, project := p.settings(origin.Dir)
	inherited, configured := p.inherited(user, project), p.configured(user, project)
	var r route
	switch {
	case inherited.isExactly(origin):
		r = inherited
	case configured.isExactly(origin):
		r = configured
	case origin.Endpoint == "":
		r = configured
		r.doubt = "no hook saw which account the session used"
	case configured.hasEndpointOf(origin):
		r = configured
		r.doubt = "its credentials or its local port have changed since the session"
	default:
		return r, errors.New("the session used another endpoint; run `memvault distill` where its settings apply")
	}
	// A hook's environment shows that the agent took a project's variables. Nothing
	// shows that it took the other settings, which may have come with a clone.
	unproven := len(project.settings) > 0 || r.doubt != "" && !maps.Equal(r.env, p.configured(user).env)
	if unproven && !p.trusts(origin.Dir) {
		return r, fmt.Errorf("the settings in %s choose its endpoint or account, and it does not trust that folder yet", origin.Dir)
	}
	if len(project.settings) > 0 {
		r.dir = origin.Dir
	}
	r.model = origin.Model
	if p.readTranscript != nil {
		if err := p.readTranscript(origin.Transcript, &r); err != nil {
			return r, err
		}
	}
	// These become arguments, which on Windows pass through cmd.exe.
	for _, name := range []string{r.model, r.provider} {
		if strings.ContainsAny(name, "\"%&|<>^!\r\n") {
			return r, fmt.Errorf("%q in its transcript is not a name", name)
		}
	}
	return r, nil
}

func (r route) isExactly(origin Origin) bool {
	endpoint, account := r.hashes()
	return endpoint == origin.Endpoint && account == origin.Account
}

func (r route) hasEndpointOf(origin Origin) bool {
	endpoint, _ := r.hashes()
	return endpoint == origin.Endpoint
}

var (
	credentialName = textutil.LazyRegexp(`(?i)key$|key_id|token$|secret|credentials|headers`)
	localPort      = textutil.LazyRegexp(`(//(?:localhost|127\.0\.0\.1|\[::1\])):\d+`)
)

// hashes sums up a route. The endpoint's hash leaves out what changes while the
// recipient stays the same: credentials, and the port of a server on this machine.
func (r route) hashes() (endpoint, account string) {
	env := maps.Clone(r.env)
	// A session names its own model, whatever the default is.
	maps.DeleteFunc(env, func(name, _ string) bool { return strings.Contains(name, "MODEL") })
	whole, _ := json.Marshal([]any{env, r.settings})
	maps.DeleteFunc(env, func(name, _ string) bool { return credentialName().MatchString(name) })
	public, _ := json.Marshal([]any{env, r.settings})
	return hash(localPort().ReplaceAll(public, []byte("$1"))), hash(whole)
}

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}
