/* The inner loops, written once over the compiler's vector types.
 *
 * The including file names the table (VECTOR_PATH), the width (VECTOR_BYTES) and the functions'
 * attribute (VECTOR_TARGET), and gives the primitives that have no portable form:
 * BYTE_MASK, a bit for each true byte, MASK_BITS_PER_BYTE apart; LOAD_AS_DOUBLES; LOAD_COLUMN, of
 * floats a stride apart; and for integers SELECT, HIGHER and LOWER.
 */
#include <float.h>
#include <math.h>
#include <string.h>

#define VECTOR_OF(type) type __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias))
typedef VECTOR_OF(uint8_t) bytes;
typedef VECTOR_OF(int32_t) ints;
typedef VECTOR_OF(uint64_t) words;
typedef VECTOR_OF(float) floats;
typedef VECTOR_OF(double) doubles;

#define LOAD(type, address) (*(const type *)(address))
#define STORE(type, address, value) (*(type *)(address) = (value))
#define VECTOR_INLINE QC_ALWAYS_INLINE VECTOR_TARGET

enum { FLOATS = VECTOR_BYTES / 4, DOUBLES = VECTOR_BYTES / 8 };

/* Two vectors of columns at a time stay in registers while the rows go by. The last ones overlap
 * their neighbours rather than run past the row, and arrive at the same sums again. */
VECTOR_INLINE bool add_rows(qc_matrix weights, const int32_t *terms, const int32_t *upcoming,
                            size_t count, float *sums) {
    const size_t columns = weights.columns, last = columns - FLOATS;
    for (size_t column = 0; column < columns; column += 2 * FLOATS) {
        size_t left = column < last ? column : last;
        size_t right = column + FLOATS < last ? column + FLOATS : last;
        floats left_sum = {0}, right_sum = {0};
        for (size_t i = 0; i < count; i++) {
            size_t term = (size_t)terms[i];
            if (term >= weights.rows) return false;
            const float *row = weights.cells + term * columns;
            /* A row may straddle two cache lines. */
            qc_prefetch_cell(weights, upcoming[i], left);
            qc_prefetch_cell(weights, upcoming[i], right + FLOATS - 1);
            left_sum += LOAD(floats, row + left);
            right_sum += LOAD(floats, row + right);
        }
        STORE(floats, sums + left, left_sum);
        STORE(floats, sums + right, right_sum);
    }
    return true;
}

static VECTOR_TARGET bool score(qc_matrix weights, const int32_t *terms, qc_batch intents,
                                float *sums) {
    if (weights.columns < FLOATS) return qc_scalar_path.ranking.score(weights, terms, intents, sums);
    return qc_score_each(weights, terms, intents, sums, add_rows);
}

/* Integers that order as the floats do, with -0 equal to 0. */
VECTOR_INLINE ints ordered_keys(floats scores) {
    ints bits = (ints)scores, sign = bits >> 31;
    return ((bits & INT32_MAX) ^ sign) - sign;
}

/* Each lane takes a row, and keeps its best `k` in order as the columns go by. A score moves ahead
 * only of lower ones, so ties stay with the lower id. */
VECTOR_INLINE void select_in_lanes(const float *cells, size_t columns, int32_t *ids, float *best,
                                   const size_t k) {
    ints keys[QC_FEW], holders[QC_FEW];
    for (size_t place = 0; place < k; place++) keys[place] = holders[place] = (ints){0} + INT32_MIN;
    for (size_t column = 0; column < columns; column++) {
        const ints key = ordered_keys((floats)LOAD_COLUMN(cells + column, columns));
        const ints id = (ints){0} + (int32_t)column;
        for (size_t place = k - 1; place > 0; place--) {
            ints comer = SELECT(key > keys[place - 1], holders[place - 1], id);
            holders[place] = SELECT(key > keys[place], comer, holders[place]);
            keys[place] = HIGHER(keys[place], LOWER(keys[place - 1], key));
        }
        holders[0] = SELECT(key > keys[0], id, holders[0]);
        keys[0] = HIGHER(keys[0], key);
    }
    int32_t chosen[QC_FEW][FLOATS];
    for (size_t place = 0; place < k; place++) STORE(ints, chosen[place], holders[place]);
    for (size_t lane = 0; lane < FLOATS; lane++, cells += columns)
        for (size_t place = 0; place < k; place++) *best++ = cells[*ids++ = chosen[place][lane]];
}

static VECTOR_TARGET size_t select_few(qc_matrix scores, size_t k, int32_t *ids, float *best) {
    return qc_select_each(scores, k, ids, best, FLOATS, select_in_lanes);
}

/* Only a finite number gives 0 when it is taken from itself. */
static VECTOR_TARGET bool all_finite(const float *cells, size_t count, float *copy) {
    if (count < FLOATS) return qc_scalar_path.all_finite(cells, count, copy);
    ints invalid = {0};
    for (size_t next = 0; next < count; next += FLOATS) {
        const size_t i = next + FLOATS < count ? next : count - FLOATS;
        const floats some = LOAD(floats, cells + i);
        invalid |= some - some != 0;
        if (copy) STORE(floats, copy + i, some);
    }
    return !BYTE_MASK(invalid);
}

static VECTOR_TARGET float highest(const float *scores, size_t count) {
    if (count < FLOATS) return qc_scalar_path.highest(scores, count);
    floats tops = {0};
    ints invalid = {0};
    for (size_t i = 0; i < count; i += FLOATS) {
        floats next = LOAD(floats, scores + (i + FLOATS < count ? i : count - FLOATS));
        ints higher = next > tops;
        invalid |= ~((next >= 0) & (next <= FLT_MAX));
        tops = (floats)(((ints)next & higher) | ((ints)tops & ~higher));
    }
    if (BYTE_MASK(invalid)) return NAN;
    float top = 0;
    for (size_t lane = 0; lane < FLOATS; lane++) top = tops[lane] > top ? tops[lane] : top;
    return top;
}

/* Splits x into a power of two and a mantissa from sqrt(1/2) up to sqrt(2), by its bits.
 * The log of 0 comes out finite, so a share of 0 adds nothing. */
VECTOR_INLINE doubles series_log(doubles x) {
    const uint64_t one = 0x3ff0000000000000, sqrt_half = 0x3fe6a09e667f3bcd;
    const uint64_t two_to_the_52 = 0x4330000000000000, fraction = 0x000fffffffffffff;
    words shifted = (words)x + (one - sqrt_half);
    doubles exponent = (doubles)(shifted >> 52 | two_to_the_52) - (0x1p52 + 1023);
    doubles mantissa = (doubles)((shifted & fraction) + sqrt_half);
    doubles z = (mantissa - 1) / (mantissa + 1), zz = z * z;
    return exponent * QC_LN_2 + QC_LOG_SERIES(z, zz);
}

static VECTOR_TARGET void sum_shares(const float *scores, size_t count, double top,
                                     qc_share_sums *sums) {
    enum { VECTORS = QC_SUM_LANES / DOUBLES };
    doubles mass[VECTORS] = {{0}}, weighted_log[VECTORS] = {{0}};
    float tail[QC_SUM_LANES] = {0};
    const size_t whole = count - count % QC_SUM_LANES;
    for (size_t lane = 0; lane < QC_SUM_LANES; lane++)
        if (whole + lane < count) tail[lane] = scores[whole + lane];
    for (size_t i = 0; i < count; i += QC_SUM_LANES) {
        const float *group = i < whole ? scores + i : tail;
        for (size_t v = 0; v < VECTORS; v++) {
            doubles share = (doubles)LOAD_AS_DOUBLES(group + v * DOUBLES) / top;
            mass[v] += share;
            weighted_log[v] += share * series_log(share);
        }
    }
    memcpy(sums->mass, mass, sizeof mass);
    memcpy(sums->weighted_log, weighted_log, sizeof weighted_log);
}

/* One byte of the needle, tested at many positions of the text at once. */
typedef struct {
    bytes lower, case_bit;
    size_t offset;
} probe;

VECTOR_INLINE probe probe_at(const uint8_t *needle, size_t offset) {
    uint8_t lower = qc_lower(needle[offset]);
    uint8_t case_bit = lower >= 'a' && lower <= 'z' ? 0x20 : 0;
    return (probe){(bytes){0} + lower, (bytes){0} + case_bit, offset};
}

VECTOR_INLINE bytes passes(const probe *probes, const uint8_t *text) {
    bytes difference = {0};
    for (size_t i = 0; i < 3; i++)
        difference |= (LOAD(bytes, text + probes[i].offset) | probes[i].case_bit) ^ probes[i].lower;
    return (bytes)(difference == 0);
}

/* The offset of the inner byte that is likely to be rarest in source code. */
static size_t rarest_inner_byte(const uint8_t *needle, size_t length) {
    static const char commonest_first[] = " etasrinold\ncu_mp.f\",h()g=bvy:'-wx/k";
    size_t rarest = length / 2, rarity = 0;
    for (size_t i = 1; i + 1 < length; i++) {
        const char *found = memchr(commonest_first, qc_lower(needle[i]), sizeof commonest_first);
        if (!found) return i;
        if ((size_t)(found - commonest_first) > rarity) {
            rarity = (size_t)(found - commonest_first);
            rarest = i;
        }
    }
    return rarest;
}

/* Only a position where the needle's first, last and rarest bytes all fit is compared in full. */
static VECTOR_TARGET ptrdiff_t scan(const uint8_t *text, size_t length, const uint8_t *needle,
                                    size_t needle_length) {
    enum { STEP = 2 * VECTOR_BYTES, PREFETCH_BYTES = 2048 };
    const size_t positions = length - needle_length + 1;
    if (positions < STEP) return qc_scalar_path.scan(text, length, needle, needle_length);
    const probe probes[3] = {probe_at(needle, 0), probe_at(needle, needle_length - 1),
                             probe_at(needle, rarest_inner_byte(needle, needle_length))};
    for (size_t next = 0; next < positions; next += STEP) {
        const uint8_t *block = text + (next + STEP < positions ? next : positions - STEP);
        __builtin_prefetch((const void *)((uintptr_t)block + PREFETCH_BYTES));
        bytes low = passes(probes, block), high = passes(probes, block + VECTOR_BYTES);
        if (__builtin_expect(!BYTE_MASK(low | high), 1)) continue;
        const uint64_t masks[2] = {BYTE_MASK(low), BYTE_MASK(high)};
        for (size_t half = 0; half < 2; half++) {
            for (uint64_t mask = masks[half]; mask; mask &= mask - 1) {
                const uint8_t *candidate =
                    block + half * VECTOR_BYTES + __builtin_ctzll(mask) / MASK_BITS_PER_BYTE;
                if (qc_equal_ignoring_case(candidate, needle, needle_length))
                    return candidate - text;
            }
        }
    }
    return -1;
}

const qc_path VECTOR_PATH = {{score, select_few, NULL}, all_finite, highest, sum_shares, scan};
