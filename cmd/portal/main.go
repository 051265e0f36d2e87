// Portal is Waystone's web side: accounts, characters, tickets and the control room.
package main

import "waystone/internal/cli"

func main() { program().Main() }

func program() cli.Program {
	return cli.Program{
		Name:        "portal",
		Description: "Waystone's web portal, and the operator's tools.",
		Commands: &struct {
			Serve     serveCommand     `cmd:"" help:"Serve the pages and the API."`
			User      userCommand      `cmd:"" help:"Manage accounts, also when nobody can sign in."`
			RotateKey rotateKeyCommand `cmd:"" help:"Replace this portal's ticket-signing key now."`
		}{},
	}
}
