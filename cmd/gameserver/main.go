// Command gameserver runs Waystone's world.
package main

import "waystone/internal/cli"

type commands struct {
	Serve serve       `cmd:"" help:"Run the game server."`
	Map   mapCommands `cmd:"" help:"Make and check maps."`
	Lab   labCommand  `cmd:"" help:"Measure movement over a simulated bad network."`
}

func program() cli.Program {
	return cli.Program{Name: "gameserver", Description: "Waystone's authoritative game server.", Commands: &commands{}}
}

func main() { program().Main() }
