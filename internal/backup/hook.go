package backup

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"syscall"
	"time"

	"waystone/internal/child"
)

// RunHook runs the operator's shell command with the backup's path as $1.
func RunHook(ctx context.Context, command, path string, output io.Writer) error {
	hook := exec.CommandContext(ctx, "/bin/sh", "-c", command, "backup-hook", path)
	hook.Stdout, hook.Stderr = output, output
	hook.SysProcAttr = child.Attributes(syscall.SIGTERM)
	hook.Cancel = func() error { return syscall.Kill(-hook.Process.Pid, syscall.SIGTERM) } // The whole pipeline.
	hook.WaitDelay = 10 * time.Second
	if err := hook.Run(); err != nil {
		return fmt.Errorf("%s was written, but WAYSTONE_BACKUP_HOOK failed: %w", path, err)
	}
	return nil
}
