/* Spares large arrays their page faults, on Linux. Elsewhere these are plain calloc and free. */
#ifndef QC_PAGES_H
#define QC_PAGES_H

#include <stddef.h>

#define QC_HUGE_PAGE ((size_t)2 << 20)

/* Maps the pages of new memory in one call, which costs less than a page fault on each. It changes
 * no byte. Before Linux 5.14 the call fails, and the faults simply happen. */
void qc_map_pages(void *memory, size_t size);

/* Zeroed memory that will all be used, on huge pages if it fills one. NULL if memory is short. */
void *qc_pages_new(size_t size);

/* `size` is the one that was asked for. */
void qc_pages_free(void *memory, size_t size);

#endif
