#include "sparse/sparse.h"

#include <math.h>

bool qc_sparse_spread(qc_lists lists, const uint32_t *rows, const double *weights, size_t count,
                      double *sums, size_t width) {
    for (size_t i = 0; i < count; i++) {
        const size_t row = rows ? rows[i] : i;
        const double weight = weights[i];
        if (weight == 0 || row >= lists.count)
            continue;
        const size_t start = lists.offsets[row], end = lists.offsets[row + 1];
        if (start > end || end > lists.member_count)
            return false;
        for (size_t at = start; at < end; at++) {
            const uint32_t member = lists.members[at];
            if (member >= width)
                return false;
            sums[member] += weight;
        }
    }
    return true;
}

/* Insertion into a sorted list: `wanted` is a few dozen. */
size_t qc_sparse_best(const double *values, size_t count, uint32_t *ids, size_t wanted) {
    size_t found = 0;
    double floor = 0;
    for (size_t id = 0; id < count && wanted; id++) {
        if (!(values[id] > floor))
            continue;
        size_t at = found < wanted ? found++ : wanted - 1;
        for (; at && values[ids[at - 1]] < values[id]; at--)
            ids[at] = ids[at - 1];
        ids[at] = (uint32_t)id;
        if (found == wanted)
            floor = values[ids[wanted - 1]];
    }
    return found;
}

void qc_sparse_locate(const uint32_t *sorted, size_t size, const uint32_t *keys, size_t count,
                      uint32_t *ids) {
    for (size_t i = 0; i < count; i++) {
        size_t low = 0, high = size;
        while (low < high) {
            const size_t middle = (low + high) / 2;
            if (sorted[middle] < keys[i])
                low = middle + 1;
            else
                high = middle;
        }
        ids[i] = low < size && sorted[low] == keys[i] ? (uint32_t)low : UINT32_MAX;
    }
}

void qc_sparse_jaccard(const double *overlaps, const double *sizes, size_t count, double size,
                       double *similarities) {
    for (size_t i = 0; i < count; i++) {
        const double either = sizes[i] + size - overlaps[i];
        similarities[i] = either > 0 ? overlaps[i] / either : 0;
    }
}

void qc_sparse_roots(const double *values, size_t size, const uint32_t *ids, size_t count,
                     double whole, float *roots) {
    if (whole == 0)
        for (size_t id = 0; id < size; id++)
            whole = values[id] > whole ? values[id] : whole;
    for (size_t i = 0; i < count; i++) {
        const double share = ids[i] < size && whole > 0 ? values[ids[i]] / whole : 0;
        roots[i] = share > 1 ? 1 : share > 0 ? (float)sqrt(share) : 0;
    }
}
