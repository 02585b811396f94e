/* Sparse vector arithmetic. _ext/python/sparse.py says what each routine means. */
#ifndef QC_SPARSE_H
#define QC_SPARSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* List n is members[offsets[n] .. offsets[n + 1]). Both arrays may come from a damaged file. */
typedef struct {
    const uint32_t *offsets;
    size_t count;
    const uint32_t *members;
    size_t member_count;
} qc_lists;

/* `rows` may be NULL, for 0, 1, 2 and so on. False if an offset or a member is out of range. */
bool qc_sparse_spread(qc_lists lists, const uint32_t *rows, const double *weights, size_t count,
                      double *sums, size_t width);

/* Writes at most `wanted` ids, and returns how many. */
size_t qc_sparse_best(const double *values, size_t count, uint32_t *ids, size_t wanted);

void qc_sparse_locate(const uint32_t *sorted, size_t size, const uint32_t *keys, size_t count,
                      uint32_t *ids);

void qc_sparse_jaccard(const double *overlaps, const double *sizes, size_t count, double size,
                       double *similarities);

/* An id may lie beyond `size`. */
void qc_sparse_roots(const double *values, size_t size, const uint32_t *ids, size_t count,
                     double whole, float *roots);

#endif
