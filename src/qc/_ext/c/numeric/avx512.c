/* Scoring and top-k with 16 floats to a register. Masks take care of any number of columns, so these
 * do not follow vector.h. The other loops gain nothing from the width, and stay with AVX2. */
#include "numeric/path.h"

#ifdef QC_HAS_AVX512
#include <immintrin.h>
#include <math.h>

#define VECTOR_INLINE QC_ALWAYS_INLINE QC_TARGET_AVX512
#define UNROLLED _Pragma("GCC unroll 16")

enum { LANES = 16, ROW_BITS = 6, MOST_STAGED = 2048 };

static inline __mmask16 first_lanes(size_t count) {
    return count < LANES ? (__mmask16)((1u << count) - 1) : 0xFFFF;
}

/* Adds `vectors` registers of columns from `column` on, of which only the last may be partly used. */
VECTOR_INLINE bool add_columns(qc_matrix weights, const int32_t *terms, const int32_t *upcoming,
                               size_t count, float *sums, size_t column, const size_t vectors) {
    const __mmask16 last = first_lanes(weights.columns - column - (vectors - 1) * LANES);
    __m512 totals[2] = {_mm512_setzero_ps(), _mm512_setzero_ps()};
    _Pragma("GCC unroll 2") for (size_t i = 0; i < count; i++) {
        const size_t term = (size_t)terms[i];
        if (__builtin_expect(term >= weights.rows, 0)) return false;
        for (size_t v = 0; v < vectors; v++) {
            const float *cells = weights.cells + term * weights.columns + column + v * LANES;
            qc_prefetch_cell(weights, upcoming[i], column + v * LANES);
            totals[v] += _mm512_maskz_loadu_ps(v + 1 < vectors ? 0xFFFF : last, cells);
        }
    }
    for (size_t v = 0; v < vectors; v++)
        _mm512_mask_storeu_ps(sums + column + v * LANES, v + 1 < vectors ? 0xFFFF : last, totals[v]);
    return true;
}

VECTOR_INLINE bool add_rows(qc_matrix weights, const int32_t *terms, const int32_t *upcoming,
                            size_t count, float *sums) {
    size_t column = 0;
    for (; column + LANES < weights.columns; column += 2 * LANES)
        if (!add_columns(weights, terms, upcoming, count, sums, column, 2)) return false;
    return column >= weights.columns || add_columns(weights, terms, upcoming, count, sums, column, 1);
}

static QC_TARGET_AVX512 bool score(qc_matrix weights, const int32_t *terms, qc_batch intents,
                                   float *sums) {
    /* The op model's width, as a constant: a row is then one plain load. */
    if (weights.columns == LANES)
        return qc_score_each((qc_matrix){weights.cells, weights.rows, LANES}, terms, intents, sums,
                             add_rows);
    return qc_score_each(weights, terms, intents, sums, add_rows);
}

/* Four rounds of interleaving each vector with the one eight further on transpose 16 x 16. */
VECTOR_INLINE void transpose(__m512 *tile) {
    const __m512i low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const __m512i high = _mm512_add_epi32(low, _mm512_set1_epi32(LANES / 2));
    UNROLLED for (int round = 0; round < 4; round++) {
        __m512 mixed[LANES];
        UNROLLED for (int i = 0; i < LANES; i++)
            mixed[i] = _mm512_permutex2var_ps(tile[i / 2], i % 2 ? high : low, tile[i / 2 + LANES / 2]);
        UNROLLED for (int i = 0; i < LANES; i++) tile[i] = mixed[i];
    }
}

/* Each lane's best scores so far, in order, and their ids. An empty place holds NaN. */
typedef struct {
    __m512 scores[QC_FEW];
    __m512i ids[QC_FEW];
} leaders;

VECTOR_INLINE void clear(leaders *top, const size_t k) {
    UNROLLED for (size_t place = 0; place < k; place++)
        top->scores[place] = _mm512_set1_ps(NAN), top->ids[place] = _mm512_setzero_si512();
}

/* A score moves ahead only of lower ones and of empty places, so ties stay with the lower id. */
VECTOR_INLINE void insert(leaders *top, __m512 score, __m512i id, const size_t k) {
    UNROLLED for (size_t below = 1; below <= k; below++) {
        const size_t place = k - below;
        const __mmask16 beaten = _mm512_cmp_ps_mask(score, top->scores[place], _CMP_NLE_UQ);
        if (place + 1 < k) {
            top->scores[place + 1] = _mm512_mask_mov_ps(top->scores[place + 1], beaten, top->scores[place]);
            top->ids[place + 1] = _mm512_mask_mov_epi32(top->ids[place + 1], beaten, top->ids[place]);
        }
        top->scores[place] = _mm512_mask_mov_ps(top->scores[place], beaten, score);
        top->ids[place] = _mm512_mask_mov_epi32(top->ids[place], beaten, id);
    }
}

/* Writes the leaders row by row: item n of the output is place n % k of lane n / k. */
VECTOR_INLINE void store_by_row(const leaders *top, int32_t *ids, float *best, const size_t k) {
    typedef uint32_t numbers __attribute__((vector_size(64)));
    numbers items = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    UNROLLED for (size_t v = 0; v < k; v++, items += LANES) {
        /* Exact for the 256 items that there can be. */
        const numbers lanes = items * (uint32_t)(65536 / k + 1) >> 16;
        const __m512i places = (__m512i)(items - lanes * (uint32_t)k);
        __m512 some_best = _mm512_setzero_ps();
        __m512i some_ids = _mm512_setzero_si512();
        UNROLLED for (size_t place = 0; place < k; place++) {
            const __mmask16 here = _mm512_cmpeq_epi32_mask(places, _mm512_set1_epi32((int)place));
            some_best = _mm512_mask_permutexvar_ps(some_best, here, (__m512i)lanes, top->scores[place]);
            some_ids = _mm512_mask_permutexvar_epi32(some_ids, here, (__m512i)lanes, top->ids[place]);
        }
        _mm512_storeu_ps(best + v * LANES, some_best);
        _mm512_storeu_si512(ids + v * LANES, some_ids);
    }
}

/* Each lane takes one of 16 rows, and keeps its best `k` as the columns go by. */
VECTOR_INLINE void select_in_lanes(const float *cells, size_t columns, int32_t *ids, float *best,
                                   const size_t k) {
    leaders top;
    clear(&top, k);
    for (size_t first = 0; first < columns; first += LANES) {
        __m512 tile[LANES];
        UNROLLED for (size_t row = 0; row < LANES; row++)
            tile[row] = _mm512_maskz_loadu_ps(first_lanes(columns - first), cells + row * columns + first);
        transpose(tile);
        for (size_t i = 0; i < LANES && first + i < columns; i++)
            insert(&top, tile[i], _mm512_set1_epi32((int)(first + i)), k);
    }
    store_by_row(&top, ids, best, k);
}

static QC_TARGET_AVX512 size_t select_few(qc_matrix scores, size_t k, int32_t *ids, float *best) {
    return qc_select_each(scores, k, ids, best, LANES, select_in_lanes);
}

/* The terms of 16 intents, checked and turned into their rows' distances in bytes from the first.
 * Those of the next few terms follow, to be prefetched. */
typedef struct {
    _Alignas(64) uint32_t ends[LANES];
    uint32_t rows[MOST_STAGED + QC_TERMS_AHEAD];
} stage;

/* False if the intents from `row` on have too many terms, or anything is out of range. */
VECTOR_INLINE bool fill(stage *next, qc_matrix weights, const int32_t *terms, qc_batch intents,
                        size_t row) {
    const int32_t first = intents.offsets[row];
    const __m512i ends = _mm512_loadu_si512(intents.offsets + row + 1);
    const __m512i starts = _mm512_alignr_epi32(ends, _mm512_set1_epi32(first), LANES - 1);
    __mmask16 invalid = _mm512_cmplt_epi32_mask(ends, starts);
    _mm512_store_si512(next->ends, _mm512_sub_epi32(ends, _mm512_set1_epi32(first)));
    const size_t count = next->ends[LANES - 1];
    if (first < 0 || count > MOST_STAGED || (size_t)first + count > intents.items) return false;
    const size_t left = intents.items - (size_t)first;
    terms += first;
    for (size_t i = 0; i < count + QC_TERMS_AHEAD; i += LANES) {
        __m512i some = _mm512_setzero_si512();
        if (__builtin_expect(i + LANES <= left, 1)) some = _mm512_loadu_si512(terms + i);
        else if (i < left) some = _mm512_maskz_loadu_epi32(first_lanes(left - i), terms + i);
        qc_prefetch_terms(terms + (i < left ? i : 0));
        invalid |= _mm512_cmpge_epu32_mask(some, _mm512_set1_epi32((int)weights.rows));
        _mm512_store_si512(next->rows + i, _mm512_slli_epi32(some, ROW_BITS));
    }
    return !invalid;
}

VECTOR_INLINE __m512 add_staged(__m512 sum, const char *cells, const uint32_t *row) {
    __builtin_prefetch(cells + row[QC_TERMS_AHEAD]);
    return sum + _mm512_loadu_ps(cells + *row);
}

/* Adding rows waits on memory, and selecting does not. So they take turns: one of the next 16 intents
 * is summed for each column of the last 16 that is inserted. */
VECTOR_INLINE size_t rank_in_lanes(qc_matrix weights, const int32_t *terms, qc_batch intents,
                                   int32_t *ids, float *best, const size_t k) {
    const size_t whole = intents.rows - intents.rows % LANES;
    const qc_batch opening = {intents.offsets, LANES, intents.items};
    const char *cells = (const char *)weights.cells;
    __m512 sums[LANES], columns[LANES];
    stage next;
    if (!whole || !score(weights, terms, opening, (float *)sums)) return 0;
    for (size_t row = 0; row < whole; row += LANES, ids += LANES * k, best += LANES * k) {
        if (row + LANES == whole) _mm512_store_si512(next.ends, _mm512_setzero_si512());
        else if (!fill(&next, weights, terms, intents, row + LANES)) return row;
        UNROLLED for (size_t i = 0; i < LANES; i++) columns[i] = sums[i];
        transpose(columns);
        leaders top;
        clear(&top, k);
        const uint32_t *term = next.rows;
        _Pragma("GCC unroll 1") for (size_t i = 0; i < LANES; i++) {
            const uint32_t *end = next.rows + next.ends[i];
            __m512 sum = _mm512_setzero_ps();
            for (; term + 1 < end; term += 2) sum = add_staged(add_staged(sum, cells, term), cells, term + 1);
            sums[i] = term < end ? add_staged(sum, cells, term++) : sum;
            insert(&top, columns[i], _mm512_set1_epi32((int)i), k);
        }
        store_by_row(&top, ids, best, k);
    }
    return whole;
}

static QC_TARGET_AVX512 size_t rank_few(qc_matrix weights, const int32_t *terms, qc_batch intents,
                                        size_t k, int32_t *ids, float *best) {
    if (weights.columns != LANES || weights.rows > UINT32_MAX >> ROW_BITS) return 0;
    switch (k) {
    case 1: return rank_in_lanes(weights, terms, intents, ids, best, 1);
    case 3: return rank_in_lanes(weights, terms, intents, ids, best, 3);
    case 5: return rank_in_lanes(weights, terms, intents, ids, best, 5);
    default: return rank_in_lanes(weights, terms, intents, ids, best, k);
    }
}

const qc_ranking_path qc_avx512_ranking = {score, select_few, rank_few};
#endif
