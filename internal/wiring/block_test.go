package wiring

import (
	"strings"
	"testing"
)

func FuzzBlockIsRemovedByteForByte(f *testing.F) {
	for _, text := range []string{"", "\n", "# Rules", "# Rules\n", "# Rules\n\n\n", "a\r\nb", "a\r\nb\r\n", "a\r\nb\n", "a\r"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d := &draft{text: text, exists: true, blanks: blanks{}}
		block := Block("Look in .memory.\n")
		if strings.Contains(text, blockStart) || block.add(d) != nil {
			return
		}
		once := d.text
		if err := Block("Other words.\n").add(d); err != nil || d.text != once || !strings.Contains(once, "Look in") {
			t.Fatalf("%q became %q, and then %q: %v", text, once, d.text, err)
		}
		if err := block.remove(d); err != nil || d.text != text || !d.exists {
			t.Errorf("%q came back as %q: %v", text, d.text, err)
		}
	})
}
