package cli

import (
	"io"
	"log/slog"
)

// Logging is how a process writes its log.
type Logging struct {
	LogLevel  slog.Level `env:"WAYSTONE_LOG_LEVEL" default:"info" help:"Least severe level to log: debug, info, warn or error."`
	LogFormat string     `env:"WAYSTONE_LOG_FORMAT" default:"text" enum:"text,json" help:"Log as text (key=value) or json."`
}

// Logger returns a logger that writes to w. Both formats quote values, so no text can forge a line.
func (l Logging) Logger(w io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: l.LogLevel}
	if l.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}
