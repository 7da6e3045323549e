//go:build tools

package packaging

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"
)

type step struct {
	Name, ID, If, Uses, Run string
	Dir                     string `yaml:"working-directory"`
	Env, With               map[string]string
}

type composite struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []step }
}

func readYAML[T any](ts *testscript.TestScript, file string) (value T) {
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(file)), &value))
	return value
}

// unfold FILE writes the action's steps as a workflow, since actionlint checks
// the expressions and scripts of workflows only.
func unfold(ts *testscript.TestScript, _ bool, args []string) {
	type object = map[string]any
	action := readYAML[struct {
		Inputs object
		Runs   object
	}](ts, ts.Getenv("SOURCE")+"/action.yml")
	for name := range action.Inputs {
		action.Inputs[name] = object{"type": "string"}
	}
	text, err := yaml.Marshal(object{
		"on":   object{"workflow_call": object{"inputs": action.Inputs}},
		"jobs": object{"action": object{"runs-on": "ubuntu-latest", "steps": action.Runs["steps"]}},
	})
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), text, 0o644))
}

// action WORKFLOW [INPUT=VALUE...] runs the action's steps as GitHub's runner
// would for that workflow, and prints each one's outcome. The event is a pull
// request if $PULL_REQUEST is BASE..HEAD.
func action(ts *testscript.TestScript, wantFailure bool, args []string) {
	action := readYAML[composite](ts, ts.Getenv("SOURCE")+"/action.yml")
	context := eventContext(ts)
	for name, input := range action.Inputs {
		context["inputs."+name] = input.Default
	}
	call := findCall(ts, args[0])
	context["github.action_repository"], context["github.action_ref"], _ = strings.Cut(call.Uses, "@")
	for _, arg := range args[1:] {
		name, value, _ := strings.Cut(arg, "=")
		call.With[name] = value
	}
	for name, value := range call.With {
		if _, ok := action.Inputs[name]; !ok {
			ts.Fatalf("the action has no input %s", name)
		}
		context["inputs."+name] = context.expand(ts, value)
	}

	temp, err := os.MkdirTemp(ts.Getenv("TMPDIR"), "runner")
	ts.Check(err)
	ts.Setenv("RUNNER_TEMP", temp)
	ts.Check(os.WriteFile(temp+"/path", nil, 0o644))
	failed := false
	var log strings.Builder
	for _, s := range action.Runs.Steps {
		outcome := "skipped"
		allowed := s.If == "" || isTrue(context.expand(ts, s.If))
		if allowed && (!failed || strings.Contains(s.If, "cancelled()")) {
			outcome = runStep(ts, s, context)
			log.WriteString(ts.ReadFile("stdout") + ts.ReadFile("stderr"))
		}
		failed = failed || outcome == "failure"
		context["steps."+s.ID+".outcome"] = outcome
		fmt.Fprintf(&log, "%s: %s\n", s.Name, outcome)
	}
	fmt.Fprint(ts.Stdout(), log.String())
	if failed != wantFailure {
		ts.Fatalf("the action failed: %t", failed)
	}
}

func findCall(ts *testscript.TestScript, file string) step {
	workflow := readYAML[struct {
		Jobs map[string]struct{ Steps []step }
	}](ts, file)
	for job := range maps.Values(workflow.Jobs) {
		if i := slices.IndexFunc(job.Steps, func(s step) bool { return strings.Contains(s.Uses, "/memvault") }); i >= 0 {
			return job.Steps[i]
		}
	}
	ts.Fatalf("%s does not use the action", file)
	return step{}
}

func runStep(ts *testscript.TestScript, s step, context expressionContext) (outcome string) {
	temp := ts.Getenv("RUNNER_TEMP")
	path := append(strings.Fields(ts.ReadFile(temp+"/path")), ts.Getenv("PATH"))
	command := []string{
		"-C", ts.MkAbs(context.expand(ts, s.Dir)), "PATH=" + strings.Join(path, string(filepath.ListSeparator)),
		"GITHUB_ACTION_PATH=" + ts.Getenv("SOURCE"), "GITHUB_PATH=" + temp + "/path", "GITHUB_STEP_SUMMARY=" + temp + "/summary",
	}
	for name, value := range s.Env {
		command = append(command, name+"="+context.expand(ts, value))
	}
	if ts.Exec("env", append(command, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", s.Run)...) != nil {
		return "failure"
	}
	return "success"
}

// An expressionContext has the value of each name that an expression may use.
type expressionContext map[string]string

func eventContext(ts *testscript.TestScript) expressionContext {
	revisions := ts.Getenv("PULL_REQUEST")
	base, head, _ := strings.Cut(revisions, "..")
	return expressionContext{
		"!cancelled()":                       "true",
		"github.repository_owner":            "example",
		"github.event.pull_request":          revisions,
		"github.event.pull_request.base.sha": base,
		"github.event.pull_request.head.sha": head,
	}
}

func isTrue(value string) bool { return value != "" && value != "false" }

func (c expressionContext) expand(ts *testscript.TestScript, text string) string {
	before, rest, found := strings.Cut(text, "${{ ")
	if !found {
		return text
	}
	expression, after, _ := strings.Cut(rest, " }}")
	return before + c.evaluate(ts, expression) + c.expand(ts, after)
}

// evaluate knows the operators that the action uses, loosest first.
func (c expressionContext) evaluate(ts *testscript.TestScript, expression string) string {
	for _, operator := range []string{"||", "&&", "==", "!="} {
		left, right, found := strings.Cut(expression, " "+operator+" ")
		if !found {
			continue
		}
		left, right = c.evaluate(ts, left), c.evaluate(ts, right)
		switch {
		case operator == "==":
			return strconv.FormatBool(left == right)
		case operator == "!=":
			return strconv.FormatBool(left != right)
		case operator == "||" && isTrue(left), operator == "&&" && !isTrue(left):
			return left
		}
		return right
	}
	if strings.HasPrefix(expression, "'") {
		return strings.Trim(expression, "'")
	}
	value, known := c[expression]
	if !known {
		ts.Fatalf("unknown expression %q", expression)
	}
	return value
}
