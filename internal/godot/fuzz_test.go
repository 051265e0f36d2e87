package godot

import (
	"errors"
	"testing"
)

func FuzzReceive(f *testing.F) {
	for _, v := range loadCaptures(f).Vectors {
		f.Add([]byte(v.Packet), unhex("80 01 02 aabb"))
	}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		server := newEnd(netNode, stones)
		server.Send(must(ping.Call()))
		for _, packet := range [][]byte{first, second} {
			call, err := server.Receive(packet)
			if err != nil && !errors.Is(err, ErrMalformed) && !errors.Is(err, ErrUnknownNode) && !errors.As(err, new(ChecksumError)) {
				t.Fatalf("undocumented error: %v", err)
			}
			if payload, ok := call.Bytes(); ok && show(must(call.Args())) != show([]any{payload}) {
				t.Fatal("Bytes and Args disagree")
			}
		}
	})
}

func FuzzValues(f *testing.F) {
	for _, v := range loadCaptures(f).Vectors {
		if v.Decoded.Command == "call" {
			f.Add(must(parseCall(v.Packet)).args.data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		args, err := Call{args: encodedArgs{data: data}}.Args()
		if err != nil {
			return
		}
		if again := must(must(ping.Call(args...)).Args()); show(again) != show(args) {
			t.Fatalf("%s became %s", show(args), show(again))
		}
	})
}
