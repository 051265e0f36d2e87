//go:build !linux

package private

import (
	"os"
	"syscall"
)

const utf8Locale = "en_US.UTF-8"

func inheritedPath(cluster *os.File) string { return cluster.Name() }

// stopWithParent needs Linux. Elsewhere, killing the keeper itself leaves PostgreSQL running.
func stopWithParent(*syscall.SysProcAttr) {}
