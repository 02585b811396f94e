/* Builds a segment from texts. The twin is qc/kernels/indexing/builder.py. */
#ifndef QC_BUILD_H
#define QC_BUILD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct qc_builder qc_builder;

/* NULL and false mean that memory is short, or that a section would pass 4 GiB. */
qc_builder *qc_builder_new(void);

/* Paths come in ascending order. 64 zero bytes must follow the text, which is below 4 GiB. */
bool qc_builder_add(qc_builder *builder, const uint8_t *path, size_t path_length, int kind,
                    int syntax, const uint8_t *text, size_t length);

size_t qc_builder_size(const qc_builder *builder);

/* Fills qc_builder_size bytes, aligned as malloc aligns them. Call it once. */
bool qc_builder_write(qc_builder *builder, uint8_t *segment);

void qc_builder_free(qc_builder *builder);

#endif
