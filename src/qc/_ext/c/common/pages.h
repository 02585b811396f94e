#ifndef QC_PAGES_H
#define QC_PAGES_H

#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* Before fresh memory is filled: one call maps its pages for less than a fault on each would cost.
 * It changes no byte, and where it is unknown (before Linux 5.14) the faults simply happen. */
static inline void qc_map_pages(void *memory, size_t size) {
#ifdef __linux__
    enum { POPULATE_WRITE = 23, WORTH_A_CALL = 1 << 17 };
    if (size < WORTH_A_CALL) return;
    size_t into_page = (uintptr_t)memory % (size_t)getpagesize();
    madvise((void *)((uintptr_t)memory - into_page), size + into_page, POPULATE_WRITE);
#else
    (void)memory, (void)size;
#endif
}

#endif
