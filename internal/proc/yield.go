package proc

import "runtime"

// Yield makes this process give way to all others for the rest of its life: it
// takes the lowest priority, and half of the cores at most.
func Yield() {
	lowerPriority()
	runtime.GOMAXPROCS(max(1, min(runtime.NumCPU()/2, 4)))
}
