/* Reads one working file as the text that qc indexes and shows. */
#ifndef QC_SOURCE_H
#define QC_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zero bytes that follow the text, so that vector loads may run past its end. */
#define QC_SOURCE_PADDING 64
/* The largest file that is read. Its text can be three times as long once it is UTF-8. */
#define QC_SOURCE_MAX_BYTES (8 << 20)
/* A notebook is mostly output, so the first limit holds only for its cells. */
#define QC_NOTEBOOK_MAX_BYTES (64 << 20)

typedef enum {
    QC_SOURCE_TEXT,
    QC_SOURCE_UNREADABLE,
    QC_SOURCE_TOO_LARGE,
    QC_SOURCE_BINARY,
    QC_SOURCE_GENERATED,
    QC_SOURCE_SECRET,
    QC_SOURCE_NO_MEMORY
} qc_source_status;

/* Start it zeroed, and reuse it from file to file. */
typedef struct {
    uint8_t *text;
    size_t length;
    size_t capacity;
} qc_source;

/* On QC_SOURCE_TEXT, `source` holds valid UTF-8 with no BOM, whose lines end in "\n".
 * A file that is `included` is text even if it is generated. */
qc_source_status qc_source_read(int root_fd, const char *path, bool included, qc_source *source);

void qc_source_free(qc_source *source);

#endif
