package site

import (
	"fmt"

	"github.com/a-h/templ"

	"waystone/internal/accounts"
	ui "waystone/templates"
)

// The autocomplete values are what password managers go by.
var (
	emailField    = ui.Field{Name: "email", Label: "Email", Type: "email", Autocomplete: "username", Autofocus: true}
	passwordField = ui.Field{Name: "password", Label: "Password", Type: "password", Autocomplete: "current-password"}

	currentPasswordField = ui.Field{Name: "current_password", Label: "Current password", Type: "password", Autocomplete: "current-password"}
)

func newPasswordField(label string) ui.Field {
	return ui.Field{
		Name: "password", Label: label, Type: "password", Autocomplete: "new-password",
		Hint:       fmt.Sprintf("At least %d characters, of any kind.", accounts.MinPasswordLength),
		Attributes: templ.Attributes{"passwordrules": fmt.Sprintf("minlength: %d; maxlength: %d;", accounts.MinPasswordLength, accounts.MaxPasswordLength)},
	}
}

func codeField(hint string) ui.Field {
	return ui.Field{
		Name: "code", Label: "Code", Autocomplete: "one-time-code", Autofocus: true, Hint: hint,
		Attributes: templ.Attributes{"autocapitalize": "none", "spellcheck": "false"},
	}
}
