#include "common/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __linux__
enum { POPULATE_WRITE = 23, WORTH_A_CALL = 1 << 17 };

void qc_map_pages(void *memory, size_t size) {
    if (size < WORTH_A_CALL) return;
    const uintptr_t page = (uintptr_t)getpagesize(), start = (uintptr_t)memory, end = start + size;
    /* The allocator often hands out pages that are still mapped, and walking those is not free. */
    unsigned char mapped;
    if (!mincore((void *)((end - page) / page * page - page), 1, &mapped) && mapped & 1) return;
    madvise((void *)(start / page * page), end - start / page * page, POPULATE_WRITE);
}

static size_t rounded_up(size_t size) { return (size + QC_HUGE_PAGE - 1) / QC_HUGE_PAGE * QC_HUGE_PAGE; }

/* It has a mapping of its own, since the advice would outlive a block of malloc's. */
static void *new_huge_pages(size_t size) {
    char *room = mmap(NULL, size + QC_HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED) return NULL;
    const size_t before = rounded_up((uintptr_t)room) - (uintptr_t)room;
    if (before) munmap(room, before);
    munmap(room + before + size, QC_HUGE_PAGE - before);
    madvise(room + before, size, MADV_HUGEPAGE);
    return room + before;
}

void *qc_pages_new(size_t size) {
    void *memory = size < QC_HUGE_PAGE ? calloc(size, 1) : new_huge_pages(rounded_up(size));
    if (memory) qc_map_pages(memory, size);
    return memory;
}

void qc_pages_free(void *memory, size_t size) {
    if (size < QC_HUGE_PAGE) free(memory);
    else if (memory) munmap(memory, rounded_up(size));
}
#else
void qc_map_pages(void *memory, size_t size) { (void)memory, (void)size; }
void *qc_pages_new(size_t size) { return calloc(size, 1); }
void qc_pages_free(void *memory, size_t size) { (void)size, free(memory); }
#endif
