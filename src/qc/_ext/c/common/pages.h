#ifndef QC_PAGES_H
#define QC_PAGES_H

#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* Maps the pages of new memory in one call, which costs less than a page fault on each. It changes
 * no byte. Before Linux 5.14 the call fails, and the faults simply happen. */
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
