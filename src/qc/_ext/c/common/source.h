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
    QC_SOURCE_FAILED /* no fact about the file: memory ran out, or a conversion raised an error */
} qc_source_status;

/* Start it zeroed, and reuse it from file to file. */
typedef struct {
    uint8_t *text;
    size_t length;
    size_t capacity;
} qc_source;

typedef enum { QC_TO_UTF8, QC_TO_CELLS } qc_conversion;

/* `convert` rewrites a file of another encoding, or a notebook, through `qc_source_set`. It is
 * called on any thread. reading.pxd supplies it. */
typedef struct {
    int root_fd;
    qc_source_status (*convert)(qc_conversion, qc_source *, void *context);
    void *context;
} qc_reader;

/* On QC_SOURCE_TEXT, `source` holds valid UTF-8 with no BOM, and no "\r" before a "\n".
 * A file that is `included` is text even if it is generated. */
qc_source_status qc_source_read(const qc_reader *reader, const char *path, bool included, qc_source *source);

/* Replaces the text by a copy of another. */
qc_source_status qc_source_set(qc_source *source, const char *text, size_t length);

void qc_source_free(qc_source *source);

#endif
