package config

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"memvault/internal/textutil"
)

// A Setting is one value of a Config, under its dotted key.
type Setting struct {
	Key string `json:"key"`
	// Source is the file or variable that set it, or "default".
	Source string `json:"source"`
	Value  any    `json:"value"`

	field reflect.Value
	tag   reflect.StructTag
	scope string
}

// Settings returns every setting, in the order of the Config struct.
func (c *Config) Settings() []Setting {
	return c.settingsIn(reflect.ValueOf(c).Elem(), "", "")
}

// Setting returns the setting that key names, in any letter case.
func (c *Config) Setting(key string) (Setting, error) {
	if s := find(c.Settings(), key); s != nil {
		return *s, nil
	}
	return Setting{}, fmt.Errorf("there is no setting %q; `memvault config` lists them", key)
}

func (c *Config) settingsIn(group reflect.Value, prefix, scope string) []Setting {
	var settings []Setting
	for i := range group.NumField() {
		tag, field := group.Type().Field(i).Tag, group.Field(i)
		name, scope := tag.Get("yaml"), cmp.Or(tag.Get("scope"), scope)
		switch {
		case name == "" || name == "-":
		case field.Kind() == reflect.Struct:
			settings = append(settings, c.settingsIn(field, prefix+name+".", scope)...)
		default:
			value := field.Interface()
			if field.Kind() == reflect.Slice && field.IsNil() {
				value = []string{}
			}
			key := prefix + name
			settings = append(settings, Setting{key, cmp.Or(c.sources[key], "default"), value, field, tag, scope})
		}
	}
	return settings
}

func find(settings []Setting, key string) *Setting {
	key = cleanKey(key)
	for i := range settings {
		if settings[i].Key == key {
			return &settings[i]
		}
	}
	return nil
}

func cleanKey(key string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "-", "_")
}

// UserOnly reports whether the vault's file may not hold the setting.
func (s Setting) UserOnly() bool {
	return s.scope == "user"
}

// Variable returns the name of the environment variable for the setting.
func (s Setting) Variable() string {
	return "MEMVAULT_" + strings.ToUpper(strings.ReplaceAll(s.Key, ".", "_"))
}

// Text returns the value as `config set` takes it.
func (s Setting) Text() string {
	if items, ok := s.Value.([]string); ok {
		return strings.Join(items, ",")
	}
	return fmt.Sprint(s.Value)
}

// setText stores a value that was typed on one line.
func (s Setting) setText(text string) error {
	text = strings.TrimSpace(text)
	switch s.field.Kind() {
	case reflect.Slice:
		return s.setList(SplitList(text))
	case reflect.Bool:
		word := strings.ToLower(text)
		on := slices.Contains([]string{"true", "yes", "on", "1"}, word)
		if !on && !slices.Contains([]string{"false", "no", "off", "0"}, word) {
			return fmt.Errorf("%s must be true or false, not %q", s.Key, text)
		}
		s.field.SetBool(on)
	case reflect.Int, reflect.Float64:
		return s.setNumber(text)
	default:
		if allowed := s.tag.Get("oneof"); allowed != "" {
			word := strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(text))
			if !slices.Contains(strings.Fields(allowed), word) {
				return fmt.Errorf("%s must be one of %s, not %q", s.Key, strings.ReplaceAll(allowed, " ", ", "), text)
			}
			text = word
		}
		s.field.SetString(text)
	}
	return nil
}

func (s Setting) setNumber(text string) error {
	limit, _ := strconv.ParseFloat(cmp.Or(s.tag.Get("max"), "1e9"), 64)
	number, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if inRange := number >= 0 && number <= limit; err != nil || !inRange {
		return fmt.Errorf("%s must be a number from 0 to %.0f, not %q", s.Key, limit, text)
	}
	if s.field.Kind() == reflect.Float64 {
		s.field.SetFloat(number)
		return nil
	}
	// 1.200 is twelve hundred in much of the world, so a fraction is refused.
	if strings.Contains(strings.TrimSuffix(text, ".0"), ".") {
		return fmt.Errorf("%s must be a whole number, not %q", s.Key, text)
	}
	s.field.SetInt(int64(number))
	return nil
}

func (s Setting) setList(items []string) error {
	old, isList := s.field.Interface().([]string)
	if !isList {
		return fmt.Errorf("%s takes one value, not a list", s.Key)
	}
	if s.tag.Get("merge") == "union" {
		items = slices.Concat(old, items)
	}
	s.field.Set(reflect.ValueOf(textutil.Unique(items)))
	return nil
}

// SplitList splits at commas, except inside the braces of a glob.
func SplitList(text string) []string {
	depth := 0
	items := strings.FieldsFunc(text, func(r rune) bool {
		switch r {
		case '{':
			depth++
		case '}':
			depth--
		}
		return r == ',' && depth <= 0
	})
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}
