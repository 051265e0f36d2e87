package protocol

import (
	"encoding/hex"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"waystone/internal/godot"
)

func TestTheManualAgreesWithTheCode(t *testing.T) {
	file, err := os.ReadFile("../../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	wants := []string{Net.Checksum()}
	for _, code := range Codes() {
		wants = append(wants, fmt.Sprintf("| %d `%[1]s` |", code))
	}
	for _, method := range Net.Methods {
		wants = append(wants, fmt.Sprintf("| %d | `%s(", method.ID, method.Name))
	}
	for _, want := range wants {
		if !strings.Contains(string(file), want) {
			t.Errorf("docs/protocol.md lacks %q", want)
		}
	}

	example := regexp.MustCompile(`([0-9a-f ]+)auth\("abc"\)`).FindSubmatch(file)[1]
	packet, _ := hex.DecodeString(strings.ReplaceAll(string(example), " ", ""))
	call, _ := godot.NewConn(nil, Net).Receive(packet)
	if token, _, err := ParseAuth(call); call.Method != Auth || token != "abc" {
		t.Errorf("the example is %v(%q): %v", call.Method, token, err)
	}
}
