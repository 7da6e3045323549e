package config

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"memvault/internal/fsutil"
)

// SetVault stores a setting in the file of the vault in dir.
func SetVault(dir, key, text string) error {
	return set(filepath.Join(dir, FileName), "vault", key, text)
}

// SetUser stores a setting in the user's file.
func SetUser(key, text string) error {
	path := UserFile()
	if path == "" {
		return errors.New("there is no folder for your settings; set HOME")
	}
	if target, err := fsutil.Resolve(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return set(path, "user", key, text)
}

// set checks the value and writes it, keeping the file's comments and order.
func set(path, scope, key, text string) error {
	s, err := Default().Setting(key)
	if err != nil {
		return err
	}
	if s.scope != "" && s.scope != scope {
		return fmt.Errorf("only the %s's file may set %s", s.scope, s.Key)
	}
	if err := s.setText(text); err != nil {
		return err
	}
	root, err := readFile(path, scope)
	if err != nil {
		return err
	}
	node := nodeFor(root, s.Key)
	comment := node.LineComment
	if err := node.Encode(s.field.Interface()); err != nil {
		return err
	}
	node.LineComment = comment

	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(root), encoder.Close()); err != nil {
		return err
	}
	return fsutil.WriteFile(path, out.Bytes(), 0o644)
}

// nodeFor finds or adds the value of a dotted key below mapping.
func nodeFor(mapping *yaml.Node, key string) *yaml.Node {
	if mapping.Kind != yaml.MappingNode {
		*mapping = yaml.Node{Kind: yaml.MappingNode}
	}
	group, rest, nested := strings.Cut(key, ".")
	var value *yaml.Node
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		switch cleanKey(mapping.Content[i].Value) {
		case key:
			return mapping.Content[i+1]
		case group:
			value = mapping.Content[i+1]
		}
	}
	if value == nil {
		value = &yaml.Node{}
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: group}, value)
	}
	if nested {
		return nodeFor(value, rest)
	}
	return value
}
