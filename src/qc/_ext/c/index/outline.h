/* Tells what each byte of a text is part of, and what the text defines.
 * The twin, _ext/python/index/outline.py, gives the rules. */
#ifndef QC_OUTLINE_H
#define QC_OUTLINE_H

#include "index/buffer.h"
#include "index/format.h"

typedef struct {
    uint32_t start, end, line;
    uint8_t kind, indent, lead;
} qc_name;

/* Start it zeroed, and reuse it from text to text. */
typedef struct {
    QC_ARRAY(uint8_t) roles; /* one a byte: QC_IMPORT, QC_COMMENT, QC_CODE or QC_STRING */
    QC_ARRAY(qc_name) names; /* in the text's order */
} qc_outline;

/* Zero bytes must follow the text, as they follow a qc_source. False when memory is short. */
bool qc_outline_read(qc_outline *outline, const uint8_t *text, size_t length, int syntax);

void qc_outline_free(qc_outline *outline);

#endif
