package memory

import (
	"runtime"
	"syscall"
)

// preferHugePages asks for huge pages under the heap that is to come, whose page faults would otherwise slow
// a short run. Go keeps a freed block's mapping, and with it the advice.
func preferHugePages(bytes int) {
	_ = syscall.Madvise(make([]byte, bytes), syscall.MADV_HUGEPAGE) // a kernel without them is only slower
	runtime.GC()
}
