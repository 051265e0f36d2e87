package private

import (
	"os"
	"syscall"
)

const utf8Locale = "C.UTF-8"

// inheritedPath names a child's first extra file. Going through the descriptor lets PostgreSQL's
// user reach a cluster under a directory that only root may enter.
func inheritedPath(*os.File) string { return "/proc/self/fd/3" }

func stopWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = fastShutdown }
