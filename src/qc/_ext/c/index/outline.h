/* Tells what each byte of a text is part of, and what the text defines.
 * The twins, _ext/python/index/outline.py and definitions.py, give the rules. */
#ifndef QC_OUTLINE_H
#define QC_OUTLINE_H

#include <string.h>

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

/* Where `mark` first lies, or `end`. For so few bytes, memmem takes longer to set up than this. */
static inline const uint8_t *qc_find_mark(const uint8_t *at, const uint8_t *end, const char *mark)
{
    for (; (at = memchr(at, *mark, (size_t)(end - at))); at++)
        if ((size_t)(end - at) >= strlen(mark) && !memcmp(at, mark, strlen(mark)))
            return at;
    return end;
}

/* Call it before the two below. They read up to 16 bytes past the line. */
void qc_definitions_prepare(void);

/* What one line of code defines: its kind, or QC_NO_DEFINITION, and where the name lies.
 * The line has no blank at either end, no comment, and a byte after it that is no word byte. */
int qc_line_defines(const uint8_t *line, const uint8_t *end, int syntax, bool indented,
                    const uint8_t **name, const uint8_t **name_end);

bool qc_line_imports(const uint8_t *line, const uint8_t *end);

#endif
