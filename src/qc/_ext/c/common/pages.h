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
    const uintptr_t page = (uintptr_t)getpagesize(), start = (uintptr_t)memory, end = start + size;
    /* The allocator often hands out pages that are still mapped, and walking those is not free. */
    unsigned char mapped;
    if (!mincore((void *)((end - page) / page * page - page), 1, &mapped) && mapped & 1) return;
    madvise((void *)(start / page * page), end - start / page * page, POPULATE_WRITE);
#else
    (void)memory, (void)size;
#endif
}

#endif
