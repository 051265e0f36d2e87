package faults

import (
	"strings"
	"testing"

	"waystone/internal/bot"
	"waystone/internal/chat"
	"waystone/internal/protocol"
	"waystone/internal/testkit/wait"
)

// mostHeap is several times what these connections need, and far below what unbounded queues would take.
const mostHeap = 60 // Megabytes.

func TestAClientThatStopsReadingIsDropped(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	server := r.NewGameServer("main", "WAYSTONE_CHAT_INTERVAL=1ms")
	if !*realTime {
		server.Env = append(server.Env, "WAYSTONE_CONNECTION_TIMEOUT=6s")
	}
	server.Start()
	c := r.cast(server)
	speaker := c.actors[2].bot
	for _, deaf := range c.actors[:2] {
		deaf.bot.Pause(true)
	}
	for range 200 { // More than may wait for one client.
		speaker.Say(strings.Repeat("😀", chat.MaxLength), protocol.ChannelWorld)
		speaker.WaitForChat("😀")
	}
	if heap := liveHeap(t, server.MetricsURL); heap > mostHeap {
		t.Errorf("the heap is %.0f MB", heap)
	}
	wait.Equal(t, "only the reader is left", 1, func() float64 { return metric(t, server.MetricsURL, "waystone_players") })
	speaker.WalkTo(3, 3)
}

func TestHundredsWhoNeverSignInKeepNobodyOut(t *testing.T) {
	t.Parallel()
	const strangers = 600
	r := newRig(t)
	server := r.StartGameServer("main", "WAYSTONE_MAX_PLAYERS=3")
	crowd := bot.NewCrowd(bot.Options{Forgetful: true})
	defer crowd.Close()
	var silent []*bot.Bot
	for i := range strangers {
		target := overENet(server).Target
		if i%3 == 0 {
			target = overWebSocket(server).Target
		}
		b, err := crowd.Dial(target)
		if err != nil {
			t.Fatal(err)
		}
		silent = append(silent, b)
	}
	wait.Until(t, "hundreds are connected", func() bool { return metric(t, server.MetricsURL, "waystone_connections") > strangers/3 })
	if heap := liveHeap(t, server.MetricsURL); heap > mostHeap {
		t.Errorf("the heap is %.0f MB", heap)
	}

	c := r.cast(server)
	c.play()
	for _, b := range silent {
		wait.Receive(t, "a stranger to be dropped", b.Gone())
	}
	wait.Equal(t, "only the players are connected", 3, func() float64 { return metric(t, server.MetricsURL, "waystone_connections") })
	c.play()
}
