/* Turns a file's bytes into UTF-8 text with "\n" line ends. */
#ifndef QC_DECODE_H
#define QC_DECODE_H

#include <stdbool.h>

#include "common/source.h"

/* Makes room for `length` bytes and the padding. What `source` held is lost. */
bool qc_source_reserve(qc_source *source, size_t length);

/* Writes one code point, and returns the end. */
uint8_t *qc_put_utf8(uint8_t *out, uint32_t point);

/* Decodes in place and pads. Gives QC_SOURCE_TEXT, QC_SOURCE_BINARY or QC_SOURCE_NO_MEMORY. */
qc_source_status qc_source_decode(qc_source *source);

#endif
