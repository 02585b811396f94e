#include "numeric/numeric.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "common/pages.h"
#include "common/parallel.h"
#include "numeric/path.h"

#define PRECISION_OF_LINES 3
#define NO_CANDIDATES 4.0
#define EXP_TERMS 14

/* Intents ranked at a time: their sums stay in cache, and their rows' misses overlap. */
#define RANK_BLOCK 64
/* Intents that a thread takes at a time: enough to be worth starting it. */
#define RANK_PART 8192
#define CACHE_LINE 64
/* A batch that reads the average row so often repays a copy of the weights. */
#define READS_WORTH_ALIGNING 4

static const qc_path *chosen_path(void) {
#if defined(QC_HAS_AVX2)
    if (qc_cpu_detect() >= QC_CPU_AVX2) return &qc_avx2_path;
#elif defined(QC_HAS_NEON)
    if (qc_cpu_detect() == QC_CPU_NEON) return &qc_neon_path;
#endif
    return &qc_scalar_path;
}

static const qc_ranking_path *chosen_ranking(void) {
#if defined(QC_HAS_AVX512)
    if (qc_cpu_detect() == QC_CPU_AVX512) return &qc_avx512_ranking;
#endif
    return &chosen_path()->ranking;
}

const char *qc_instruction_set(void) { return qc_cpu_name(qc_cpu_detect()); }

static float *aligned_floats(size_t count) {
    return aligned_alloc(CACHE_LINE, (count * sizeof(float) / CACHE_LINE + 1) * CACHE_LINE);
}

/* Checks a batch's weights. NumPy's arrays start off a cache line, so that a row of 16 floats lies on
 * two. Where it pays, `weights` becomes an aligned copy, which the caller frees. */
static qc_numeric_status prepare_weights(qc_matrix *weights, qc_batch intents, float **copy) {
    const size_t count = weights->rows * weights->columns;
    const bool pays = (uintptr_t)weights->cells % CACHE_LINE &&
                      weights->columns * sizeof(float) % CACHE_LINE == 0 &&
                      intents.items >= READS_WORTH_ALIGNING * weights->rows;
    if ((*copy = pays ? aligned_floats(count) : NULL)) qc_map_pages(*copy, count * sizeof(float));
    if (!chosen_path()->all_finite(weights->cells, count, *copy)) return QC_NUMERIC_OUT_OF_RANGE;
    if (*copy) weights->cells = *copy;
    return QC_NUMERIC_OK;
}

qc_numeric_status qc_score(qc_matrix weights, const int32_t *terms, qc_batch intents, float *sums) {
    return chosen_ranking()->score(weights, terms, intents, sums) ? QC_NUMERIC_OK
                                                                  : QC_NUMERIC_OUT_OF_RANGE;
}

qc_numeric_status qc_score_batch(qc_matrix weights, const int32_t *terms, qc_batch intents,
                                 float *sums) {
    float *copy;
    qc_numeric_status status = prepare_weights(&weights, intents, &copy);
    if (status == QC_NUMERIC_OK) status = qc_score(weights, terms, intents, sums);
    free(copy);
    return status;
}

static bool is_worse(const double *scores, int32_t a, int32_t b) {
    return scores[a] < scores[b] || (scores[a] == scores[b] && a > b);
}

/* Puts `id` at `slot` of a heap whose root is its worst member, or as far below as it belongs. */
static void sift_down(const double *scores, int32_t *heap, size_t size, size_t slot, int32_t id) {
    for (size_t child; (child = 2 * slot + 1) < size; slot = child) {
        if (child + 1 < size && is_worse(scores, heap[child + 1], heap[child])) child++;
        if (!is_worse(scores, heap[child], id)) break;
        heap[slot] = heap[child];
    }
    heap[slot] = id;
}

void qc_top_k(const double *scores, size_t count, size_t k, int32_t *ids) {
    if (k == 0) return;
    for (size_t id = k; id-- > 0;) sift_down(scores, ids, k, id, (int32_t)id);
    for (size_t id = k; id < count; id++)
        if (scores[id] > scores[ids[0]]) sift_down(scores, ids, k, 0, (int32_t)id);
    for (size_t size = k - 1; size > 0; size--) {
        int32_t worst = ids[0];
        sift_down(scores, ids, size, 0, ids[size]);
        ids[size] = worst;
    }
}

qc_numeric_status qc_top_k_rows(qc_matrix scores, size_t k, int32_t *ids, float *best) {
    const qc_ranking_path *path = chosen_ranking();
    if (k > scores.columns) return QC_NUMERIC_OUT_OF_RANGE;
    if (k == 0) return QC_NUMERIC_OK;
    size_t row = path->select_few && k <= QC_FEW ? path->select_few(scores, k, ids, best) : 0;
    if (row == scores.rows) return QC_NUMERIC_OK;
    double *widened = malloc(scores.columns * sizeof *widened);
    if (!widened) return QC_NUMERIC_NO_MEMORY;
    for (; row < scores.rows; row++) {
        const float *cells = scores.cells + row * scores.columns;
        for (size_t id = 0; id < scores.columns; id++) widened[id] = cells[id];
        qc_top_k(widened, scores.columns, k, ids + row * k);
        for (size_t place = row * k; place < (row + 1) * k; place++) best[place] = cells[ids[place]];
    }
    free(widened);
    return QC_NUMERIC_OK;
}

static qc_numeric_status rank_rows(qc_matrix weights, const int32_t *terms, qc_batch intents,
                                   size_t k, int32_t *ids, float *best) {
    const size_t most = intents.rows < RANK_BLOCK ? intents.rows : RANK_BLOCK;
    float *sums = aligned_floats(most * weights.columns);
    qc_numeric_status status = sums ? QC_NUMERIC_OK : QC_NUMERIC_NO_MEMORY;
    qc_map_pages(ids, intents.rows * k * sizeof *ids);
    qc_map_pages(best, intents.rows * k * sizeof *best);
    const qc_ranking_path *path = chosen_ranking();
    size_t row = path->rank_few && k && k <= QC_FEW ? path->rank_few(weights, terms, intents, k, ids, best) : 0;
    for (; row < intents.rows && status == QC_NUMERIC_OK; row += most) {
        size_t rows = intents.rows - row < most ? intents.rows - row : most;
        status = qc_score(weights, terms, (qc_batch){intents.offsets + row, rows, intents.items},
                          sums);
        if (status == QC_NUMERIC_OK)
            status = qc_top_k_rows((qc_matrix){sums, rows, weights.columns}, k, ids + row * k,
                                   best + row * k);
    }
    free(sums);
    return status;
}

typedef struct {
    qc_matrix weights;
    const int32_t *terms;
    qc_batch intents;
    size_t k;
    int32_t *ids;
    float *best;
    atomic_int status;
} ranking;

static void rank_part(void *shared, size_t part) {
    ranking *job = shared;
    const size_t first = part * RANK_PART, left = job->intents.rows - first;
    const qc_batch own = {job->intents.offsets + first, left < RANK_PART ? left : RANK_PART,
                          job->intents.items};
    qc_numeric_status status = rank_rows(job->weights, job->terms, own, job->k,
                                         job->ids + first * job->k, job->best + first * job->k);
    if (status != QC_NUMERIC_OK) atomic_store(&job->status, (int)status);
}

qc_numeric_status qc_rank(qc_matrix weights, const int32_t *terms, qc_batch intents, size_t k,
                          int32_t *ids, float *best) {
    float *copy;
    const qc_numeric_status status = prepare_weights(&weights, intents, &copy);
    ranking job = {weights, terms, intents, k, ids, best, status};
    if (status == QC_NUMERIC_OK)
        qc_in_parallel(rank_part, &job, (intents.rows + RANK_PART - 1) / RANK_PART);
    free(copy);
    return (qc_numeric_status)atomic_load(&job.status);
}

/* For x <= 0. */
static double series_exp(double x) {
    int halvings = (int)(0.5 - x / QC_LN_2);
    double rest = x + halvings * QC_LN_2, term = 1, sum = 1;
    for (int n = 1; n < EXP_TERMS; n++) {
        term *= rest * (1.0 / n);
        sum += term;
    }
    return ldexp(sum, -halvings);
}

static double add_lanes(const double *lanes) {
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

double qc_distance(int precision, const float *scores, size_t count) {
    const qc_path *path = chosen_path();
    float highest = path->highest(scores, count);
    if (isnan(highest)) return NAN;
    if (highest == 0) return NO_CANDIDATES;
    qc_share_sums sums;
    path->sum_shares(scores, count, highest, &sums);
    double mass = add_lanes(sums.mass), mean_log = add_lanes(sums.weighted_log) / mass;
    if (!(mean_log <= 0 && mean_log > -64)) return NAN; /* Only if the scores changed meanwhile. */
    return (PRECISION_OF_LINES - (double)precision) + (1 - series_exp(mean_log) / mass);
}

qc_numeric_status qc_distances(const int32_t *precisions, const float *scores, qc_batch states,
                               double *distances) {
    for (size_t row = 0, start, end; row < states.rows; row++) {
        if (!qc_row_span(states, row, &start, &end)) return QC_NUMERIC_OUT_OF_RANGE;
        distances[row] = qc_distance(precisions[row], scores + start, end - start);
    }
    return QC_NUMERIC_OK;
}

ptrdiff_t qc_scan(const uint8_t *text, size_t length, const uint8_t *needle, size_t needle_length) {
    if (needle_length > length) return -1;
    return needle_length ? chosen_path()->scan(text, length, needle, needle_length) : 0;
}
