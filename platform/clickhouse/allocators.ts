import koffi from "koffi";

const M_MMAP_THRESHOLD = -3;
const LARGE_BYTES = 128 << 10;

/** Makes both allocators give freed memory back. For before the embedded engine loads, which on Linux needs glibc. */
export function tuneAllocators(): void {
  // The engine's own would keep each statement's memory for five seconds.
  process.env.JE_MALLOC_CONF ??= "dirty_decay_ms:1000";
  // Unless this is fixed, glibc comes to take large buffers from its heaps, one for each thread, which seldom shrink.
  if (process.platform === "linux")
    koffi.load("libc.so.6").func("int mallopt(int, int)")(M_MMAP_THRESHOLD, LARGE_BYTES);
}
