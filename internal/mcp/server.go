// Package mcp serves memory to agents over the Model Context Protocol. Tools
// and parameters have claude-mem's names where it has them.
package mcp

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/internal/workspace"
)

const instructions = "memvault is this repository's memory: decisions, fixes and findings from earlier sessions. " +
	"Ask mem_query before you decide or debug. To browse, use search, then get_observations. " +
	"Save each decision and root cause with mem_store."

// idleAfter is the pause that ends a run of calls. A server spends most of a session idle.
const idleAfter = time.Second

// Options say which vault a server is for, and what it is.
type Options struct {
	workspace.Options
	Version string
	// Program is the memvault that is started to make missing vectors, if any.
	Program string
}

// A Server answers for the vault that its options lead to. It opens the vault
// for each call, so it holds no lock, sees every change, and starts without one.
type Server struct {
	options Options
	sdk     *sdk.Server
	started time.Time
	// audience is a guest over HTTP, where the clients are not the user's own agents.
	audience memory.Audience
	// summaries has the summary that each session saved last.
	summaries summaries
	watcher   index.Watcher
	// idle hands memory back to the system once the calls have stopped.
	idle *time.Timer
}

// New returns a server with every tool.
func New(options Options) *Server {
	s := newServer(options, memory.Audience{Masked: true, Agent: true})
	s.offer(slices.Concat(s.noteTools(), []tool{feedbackTool()}, codeTools()))
	return s
}

func newServer(options Options, audience memory.Audience) *Server {
	s := &Server{options: options, started: time.Now(), audience: audience}
	s.idle = time.AfterFunc(idleAfter, debug.FreeOSMemory)
	s.sdk = sdk.NewServer(&sdk.Implementation{Name: "memvault", Version: options.Version}, &sdk.ServerOptions{
		Instructions: instructions,
		// By default the SDK offers logging and changes to the tools, which clients then wait for.
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	return s
}

func (s *Server) noteTools() []tool {
	return slices.Concat(
		s.acrossProjects(readTools()),
		[]tool{whyTool()},
		s.writeTools(),
	)
}

func (s *Server) offer(tools []tool) {
	for _, t := range tools {
		s.sdk.AddTool(t.describe(), s.handler(t))
	}
}

// A call is one request to a tool.
type call struct {
	env *memory.Env
	// view is set for the tools that read across projects.
	view      *memory.View
	request   *sdk.CallToolRequest
	arguments []byte
	ctx       context.Context
	// exposure is what the client has read, as far as it bears on what it writes.
	exposure memory.Exposure
}

// source says which agent wrote a note's words.
func (c call) source() string {
	if client := c.request.ClientInfo(); client != nil {
		// Clients call themselves claude-code, codex-mcp-client and the like.
		if agent, _, _ := strings.Cut(strings.ToLower(client.Name), "-"); agent != "" {
			return agent + "/agent"
		}
	}
	return "agent"
}

// handler reports every failure as the tool's result, which the model can read
// and act on. The server outlives a bad call.
func (s *Server) handler(t tool) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		defer s.idle.Reset(idleAfter)
		result := &sdk.CallToolResult{}
		if text, err := s.run(ctx, t, request); err != nil {
			result.SetError(err)
		} else {
			result.Content = []sdk.Content{&sdk.TextContent{Text: text}}
		}
		return result, nil
	}
}

func (s *Server) run(ctx context.Context, t tool, request *sdk.CallToolRequest) (text string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s failed: %v", t.name, cause)
		}
	}()
	arguments, err := t.arguments(request.Params.Arguments)
	if err != nil {
		return "", err
	}
	var notices []string
	options := memory.Options{Options: s.options.Options, Audience: s.audience, Watcher: &s.watcher}
	if !s.audience.Guest {
		options.OnNotice = func(message string) { notices = append(notices, "memvault: "+message) }
	}
	env, err := memory.Load(options)
	if err != nil {
		return "", err
	}
	if !s.audience.Guest && s.options.Vault == "" {
		env = whereTheWorkIs(env, arguments)
	}
	c := call{env: env, request: request, arguments: arguments, ctx: ctx}
	if !s.audience.Guest {
		c.exposure = env.ExposureSince(s.started)
	}
	text, err = t.run(c)
	return strings.Join(append(textutil.Unique(notices), text), "\n"), err
}
