/* A growable array of any type. Start it zeroed. */
#ifndef QC_BUFFER_H
#define QC_BUFFER_H

#include <stdbool.h>
#include <stdlib.h>

#define QC_ARRAY(type) \
    struct {           \
        type *items;   \
        size_t count;  \
        size_t room;   \
    }

/* Makes room for `extra` more items. False when memory is short, with the array left as it was. */
#define QC_RESERVE(array, extra)                                                     \
    ((array).count + (extra) <= (array).room ||                                      \
     ((array).items = qc_grow((array).items, &(array).room, (array).count + (extra), \
                              sizeof *(array).items),                                \
      (array).count + (extra) <= (array).room))

static inline void *qc_grow(void *items, size_t *room, size_t wanted, size_t size)
{
    size_t larger = wanted > *room * 2 ? wanted + 64 : *room * 2;
    void *moved = realloc(items, larger * size);
    if (!moved)
        return items;
    *room = larger;
    return moved;
}

#endif
