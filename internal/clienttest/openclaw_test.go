//go:build clients

package clienttest

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// openClawHost calls the plugin as OpenClaw's documentation says that it is called.
const openClawHost = `
const source = (await import("node:fs")).readFileSync(process.argv[1], "base64");
const on = {};
(await import("data:text/javascript;base64," + source)).default.register({ on: (name, handler) => (on[name] = handler) });
const sessionKey = "agent:main:main";
const prompt = "From now on we keep all money in integer cents, never floats, because of rounding";
console.log(await on.before_prompt_build({ prompt }, { sessionKey, sessionId: "1", workspaceDir: process.cwd() }));
await on.agent_end({ messages: [{ role: "assistant", content: [{ type: "text", text: "Understood." }] }] }, { sessionKey });
`

func TestOpenClawPluginInAMockHost(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shop.memvault("init", "--agent", "openclaw", "--scope", "user")
	shop.addRule()
	host := exec.Command("node", "--input-type=module", "-e", openClawHost, filepath.Join(shop.home, ".openclaw/extensions/memvault/index.js"))
	host.Dir = shop.dir
	if out := shop.run(host); !strings.Contains(out, "prependContext") || !strings.Contains(out, rule) {
		t.Errorf("the plugin returned %s", out)
	}
	shop.memvault("distill")
	if found := shop.memvault("search", "money", "--type", "decision"); !strings.Contains(found, "integer cents") {
		t.Errorf("the rule was not captured: %s", found)
	}
}
