/* Recognises a definition or an import from one line of code, by shapes that common languages share.
 * The twin, _ext/python/index/definitions.py, gives the rules. */
#ifndef QC_DEFINITIONS_H
#define QC_DEFINITIONS_H

#include <stdbool.h>
#include <string.h>

#include "index/format.h"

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
