// Package config reads settings: MEMVAULT_* variables, then the user's file,
// then the vault's.
package config

// Format is the newest version of the vault format that this build writes.
const Format = 1

// FileName is the name of the user's and of the vault's settings file.
const FileName = "config.yaml"

// The values of Recall.Mode.
const (
	RecallAuto     = "auto"
	RecallSemiAuto = "semi-auto"
	RecallManual   = "manual"
)

// The values of Capture.Keep.
const (
	KeepAuto   = "auto"
	KeepNever  = "never"
	KeepAlways = "always"
)

// Config is every setting.
//
// The tag scope:"user" marks what the vault's file may not set, because it
// arrives with a clone, and scope:"vault" what only that file may. oneof lists
// the allowed words and max the largest number. merge:"union" adds up the
// lists of all sources, so that none can weaken another.
type Config struct {
	Format   int     `yaml:"format" scope:"vault"`
	Project  string  `yaml:"project"`
	Language string  `yaml:"language"`
	LogLevel string  `yaml:"log_level" oneof:"debug info warn error"`
	Recall   Recall  `yaml:"recall"`
	Capture  Capture `yaml:"capture"`
	Extract  Extract `yaml:"extract" scope:"user"`
	Embed    Embed   `yaml:"embed" scope:"user"`
	// DefaultBranch is where merged notes are, if git does not say.
	DefaultBranch string `yaml:"default_branch"`
	// Sources are folders and globs of Markdown that is indexed where it lies.
	Sources []string `yaml:"sources"`
	// PrivateVaults gives each repository that has no vault a private one.
	PrivateVaults bool `yaml:"private_vaults" scope:"user"`
	// Encrypt says that every new note is encrypted.
	Encrypt bool `yaml:"encrypt"`
	// Identities are the files of the user's private keys, if not the usual ones.
	Identities []string `yaml:"identities" scope:"user"`

	// ReadOnly says why the vault must not be written, if it must not.
	ReadOnly error `yaml:"-"`
	// Unfetched says that a partial clone lacks the default branch's newest settings.
	Unfetched bool `yaml:"-"`
	// Warnings name the settings that were ignored.
	Warnings []string `yaml:"-"`
	// sources says where each setting that is not a default came from.
	sources map[string]string
}

// Recall says what is injected into sessions.
type Recall struct {
	Mode            string   `yaml:"mode" oneof:"auto semi-auto manual"`
	MaxMemoryTokens int      `yaml:"max_memory_tokens"`
	Sessions        int      `yaml:"sessions"`
	Observations    int      `yaml:"observations"`
	MaxAgeDays      int      `yaml:"max_age_days"`
	MinScore        float64  `yaml:"min_score" max:"1"`
	DefaultProjects []string `yaml:"default_projects"`
	// Notices says that the person is told when a note is saved or recalled.
	Notices bool `yaml:"notices"`
}

// Capture says what is recorded, and where its notes go.
type Capture struct {
	Keep        string   `yaml:"keep" oneof:"auto never always"`
	IgnorePaths []string `yaml:"ignore_paths" merge:"union"`
	SkipTools   []string `yaml:"skip_tools" merge:"union"`
	JournalDays int      `yaml:"journal_days"`
}

// Extract says who writes captured notes.
type Extract struct {
	With        string `yaml:"with" oneof:"auto rules agent anthropic openai"`
	Model       string `yaml:"model"`
	BaseURL     string `yaml:"base_url"`
	DailyTokens int    `yaml:"daily_tokens"`
	// Agent is the program that "agent" runs. By default it is the session's own.
	Agent          string `yaml:"agent" oneof:"claude codex gemini copilot opencode"`
	HourlyCalls    int    `yaml:"hourly_calls"`
	TimeoutSeconds int    `yaml:"timeout_seconds"`
}

// Embed names a server to get vectors from, in place of the pulled model.
type Embed struct {
	BaseURL string `yaml:"base_url"`
	Model   string `yaml:"model"`
}

// Default returns the settings that hold when nothing sets them.
func Default() *Config {
	return &Config{
		Format:   Format,
		Language: "en",
		LogLevel: "warn",
		Recall: Recall{
			Mode:            RecallAuto,
			MaxMemoryTokens: 1200,
			Sessions:        1,
			Observations:    3,
			MaxAgeDays:      90,
			MinScore:        0.5,
			Notices:         true,
		},
		Capture: Capture{Keep: KeepAuto, JournalDays: 7},
		Extract: Extract{With: "auto", DailyTokens: 500_000, HourlyCalls: 30, TimeoutSeconds: 300},
		sources: map[string]string{},
	}
}
