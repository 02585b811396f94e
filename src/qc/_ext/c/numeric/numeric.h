/* Scoring, top-k, the convergence distance and the case-insensitive scan.
 *
 * _ext/python/numeric.py defines the results, and every instruction set gives the same bits.
 * Ids and offsets are checked as they are used, so a buffer that another thread changes can
 * spoil a result but cannot send a read astray.
 */
#ifndef QC_NUMERIC_H
#define QC_NUMERIC_H

#include <stddef.h>
#include <stdint.h>

typedef enum { QC_NUMERIC_OK, QC_NUMERIC_OUT_OF_RANGE, QC_NUMERIC_NO_MEMORY } qc_numeric_status;

/* Row-major. */
typedef struct {
    const float *cells;
    size_t rows;
    size_t columns;
} qc_matrix;

/* Row i of a batch owns items offsets[i] to offsets[i + 1]; there are rows + 1 offsets. */
typedef struct {
    const int32_t *offsets;
    size_t rows;
    size_t items;
} qc_batch;

const char *qc_instruction_set(void);

/* Sums the weight rows of each intent's terms, in order, into `sums` (intents x columns). */
qc_numeric_status qc_score(qc_matrix weights, const int32_t *terms, qc_batch intents, float *sums);

/* qc_score for many intents. It also refuses weights that are not all finite, as out of range. */
qc_numeric_status qc_score_batch(qc_matrix weights, const int32_t *terms, qc_batch intents,
                                 float *sums);

/* The ids of the k <= count highest scores, best first, ties to the lower id. */
void qc_top_k(const double *scores, size_t count, size_t k, int32_t *ids);

/* qc_top_k of each row, for k <= columns. `ids` and `best` are rows x k. */
qc_numeric_status qc_top_k_rows(qc_matrix scores, size_t k, int32_t *ids, float *best);

/* qc_score_batch and then qc_top_k_rows, without ever holding all the sums. */
qc_numeric_status qc_rank(qc_matrix weights, const int32_t *terms, qc_batch intents, size_t k,
                          int32_t *ids, float *best);

/* NaN if a score is negative or not finite. */
double qc_distance(int precision, const float *scores, size_t count);

qc_numeric_status qc_distances(const int32_t *precisions, const float *scores, qc_batch states,
                               double *distances);

/* The first position of `needle`, ASCII case aside, or -1. Reads nothing past either end. */
ptrdiff_t qc_scan(const uint8_t *text, size_t length, const uint8_t *needle, size_t needle_length);

#endif
