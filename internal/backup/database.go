package backup

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"waystone/internal/child"
	"waystone/internal/database/programs"
)

// Database is what is backed up or restored.
type Database struct {
	Pool *pgxpool.Pool
	URL  string
	// Progress gets a line at each step, and every second during a long one.
	Progress io.Writer
}

func (d Database) say(format string, args ...any) { fmt.Fprintf(d.Progress, format+"\n", args...) }

func (d Database) majorVersion(ctx context.Context) (major int, err error) {
	err = d.Pool.QueryRow(ctx, `SELECT current_setting('server_version_num')::int / 10000`).Scan(&major)
	return major, err
}

// program is one of PostgreSQL's client programs, with what it has complained of.
type program struct {
	*exec.Cmd
	name       string
	complaints strings.Builder
}

// newProgram prefers the server's own version: pg_dump refuses a newer server, and a newer
// pg_restore writes settings that an older server lacks.
func newProgram(ctx context.Context, name string, major int, args ...string) (*program, error) {
	path, err := programs.FindVersion(name, strconv.Itoa(major))
	if err != nil {
		if path, err = programs.Find(name); err != nil {
			return nil, err
		}
	}
	p := &program{Cmd: exec.CommandContext(ctx, path, args...), name: name}
	p.Stderr, p.SysProcAttr = &p.complaints, child.Attributes(syscall.SIGKILL)
	return p, nil
}

// connectTo points the program at a database. The password stays off the command line, which any
// user can read, and the parameters that only pgx knows are left out.
func (p *program) connectTo(d Database) {
	address := d.URL
	if parsed, err := url.Parse(address); err == nil && parsed.Scheme != "" {
		if parsed.User != nil {
			parsed.User = url.User(parsed.User.Username())
		}
		parsed.RawQuery = strings.Join(withoutPrivateParameters(strings.Split(parsed.RawQuery, "&")), "&")
		address = parsed.String()
	} else {
		address = strings.Join(withoutPrivateParameters(keywordParameter.FindAllString(address, -1)), " ")
	}
	p.Args = append(p.Args, "--no-password", "--dbname="+address)
	p.Env = append(os.Environ(), "PGPASSWORD="+d.Pool.Config().ConnConfig.Password, "PGCONNECT_TIMEOUT=30")
}

var (
	keywordParameter = regexp.MustCompile(`\w+\s*=\s*('(\\.|[^'\\])*'|(\\.|\S)*)`)
	privateParameter = regexp.MustCompile(`^(password|pool_\w+|\w+_cache_capacity|default_query_exec_mode)\s*=`)
)

func withoutPrivateParameters(parameters []string) []string {
	return slices.DeleteFunc(parameters, privateParameter.MatchString)
}

func (p *program) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w: %s", p.name, err, strings.TrimSpace(p.complaints.String()))
}

// meter counts the bytes written to it, and reports the total at most once a second.
type meter struct {
	report     func(total int64)
	total      int64
	reportedAt time.Time
}

func newMeter(report func(total int64)) *meter { return &meter{report: report, reportedAt: time.Now()} }

func (m *meter) Write(p []byte) (int, error) {
	m.total += int64(len(p))
	if time.Since(m.reportedAt) >= time.Second {
		m.reportedAt = time.Now()
		m.report(m.total)
	}
	return len(p), nil
}
