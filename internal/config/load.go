package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"memvault/internal/fsutil"
	"memvault/internal/textutil"
)

const maxFileSize = 1 << 20

// UserFile returns the path of the user's settings, or "" without a home.
func UserFile() string { return UserPath(FileName) }

// UserPath returns the path of a file beside the user's settings, or "" without a home.
func UserPath(name string) string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "memvault", name)
}

// Load returns the settings for the vault in dir, or the user's alone if dir
// is "". An error names the file, the line and the cause.
func Load(dir string) (*Config, error) {
	if dir == "" {
		return LoadTeam(Team{})
	}
	work, err := ReadVault(dir)
	if err != nil {
		return nil, err
	}
	return LoadTeam(Team{Work: work})
}

// ReadVault returns the settings file of the vault in dir.
func ReadVault(dir string) (Version, error) {
	path := filepath.Join(dir, FileName)
	text, err := readText(path, "vault")
	return Version{Name: path, Text: text}, err
}

// LoadTeam is Load for a vault's file that git has other versions of.
func LoadTeam(team Team) (*Config, error) {
	c := Default()
	settings := c.Settings()
	err := c.loadTeam(settings, team)
	if c.Format > Format {
		// Its other settings may be beyond this build too, and reading needs none.
		c.ReadOnly = fmt.Errorf("the vault has format %d and this memvault writes format %d, so it is read-only; upgrade memvault",
			c.Format, Format)
	} else if err != nil {
		return nil, err
	}
	user, err := readFile(UserFile(), "user")
	if err != nil {
		return nil, err
	}
	if err := c.apply(settings, entriesOf(user, UserFile()), "user"); err != nil {
		return nil, err
	}
	for _, s := range settings {
		if text := os.Getenv(s.Variable()); text != "" && s.scope != "vault" {
			if err := s.setText(text); err != nil {
				return nil, fmt.Errorf("%s: %w", s.Variable(), err)
			}
			c.sources[s.Key] = s.Variable()
		}
	}
	return c, nil
}

func (c *Config) apply(settings []Setting, entries []entry, scope string) error {
	var errs []error
	for _, e := range entries {
		key, place := e.key, fmt.Sprintf("%s:%d", e.file, e.line)
		s := find(settings, key)
		switch {
		case s == nil && scope == "vault" && guardsText(key):
			c.ReadOnly = fmt.Errorf("%s: this memvault cannot honour %s, so the vault is read-only; correct it, or upgrade memvault",
				place, key)
		case s == nil:
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s: unknown setting %s is ignored", place, key))
		case s.scope != "" && s.scope != scope:
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s: %s is ignored, since only the %s's file may set it", place, key, s.scope))
		default:
			if err := s.setNode(e.value); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", place, err))
			}
			c.sources[s.Key] = e.file
		}
	}
	return errors.Join(errs...)
}

// guardsText reports whether ignoring the key might write what the team wants
// kept out of the repository.
func guardsText(key string) bool {
	return strings.HasPrefix(key, "capture") || strings.Contains(key, "encrypt")
}

// readFile returns the mapping in a settings file, which is empty if there is
// no file.
func readFile(path, scope string) (*yaml.Node, error) {
	text, err := readText(path, scope)
	if err != nil {
		return nil, err
	}
	return parse(path, text)
}

// readText returns nil if there is no file.
func readText(path, scope string) ([]byte, error) {
	stat := os.Stat
	if scope == "vault" {
		stat = os.Lstat
	}
	info, err := stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s must be a plain file of at most 1 MiB", path)
	}
	return fsutil.ReadFile(path)
}

// parse returns the mapping in the text of a settings file.
func parse(path string, data []byte) (*yaml.Node, error) {
	var document yaml.Node
	// Text pasted from a page has no-break spaces.
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(textutil.Decode(data), "\u00a0", " ")), &document); err != nil {
		if strings.Contains(err.Error(), "cannot start any token") {
			err = fmt.Errorf("%w; indent with spaces, not tabs, and remove or quote a leading ` or @", err)
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null" {
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s:%d: expected lines of the form key: value", path, root.Line)
	}
	root.HeadComment = strings.TrimSpace(document.HeadComment + "\n\n" + root.HeadComment)
	root.FootComment = strings.TrimSpace(root.FootComment + "\n\n" + document.FootComment)
	return root, nil
}

// longestKey is longer than any setting's, and keeps dotted keys from growing without end.
const longestKey = 64

// walk visits each value that is set below mapping, with its dotted key.
func walk(mapping *yaml.Node, prefix string, visit func(key string, line int, value *yaml.Node)) {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		switch name := prefix + cleanKey(key.Value); {
		case value.Kind == yaml.MappingNode && len(name) < longestKey:
			walk(value, name+".", visit)
		case value.ShortTag() != "!!null":
			visit(name, key.Line, value)
		}
	}
}

func (s Setting) setNode(value *yaml.Node) error {
	if value.Kind == yaml.ScalarNode {
		return s.setText(value.Value)
	}
	var items []string
	if err := value.Decode(&items); err != nil {
		return fmt.Errorf("%s must be a value or a list of values", s.Key)
	}
	return s.setList(items)
}
