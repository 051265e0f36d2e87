// Package gameplay is where a game's own features go, one file each. docs/gameplay.md explains how.
package gameplay

import "waystone/internal/game"

// Features is what the game server runs.
var Features = []game.Feature{
	Emotes,
	Waystones,
}
