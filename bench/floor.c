/* The least that scoring can cost: loading a row of 16 weights for each term, and adding them all.
 * Nothing is checked, and only one total is kept. Prefetching makes it a fifth faster. */
#include <stddef.h>
#include <stdint.h>

#define AHEAD 32

typedef float row __attribute__((vector_size(64)));

/* `weights` and `total` are aligned to 64 bytes, and `count` is even. */
void add_rows(const row *weights, const int32_t *terms, size_t count, row *total) {
    row even = {0}, odd = {0};
    size_t i = 0;
    for (; i + AHEAD < count; i += 2) {
        __builtin_prefetch(weights + terms[i + AHEAD]);
        __builtin_prefetch(weights + terms[i + AHEAD + 1]);
        even += weights[terms[i]];
        odd += weights[terms[i + 1]];
    }
    for (; i < count; i++) even += weights[terms[i]];
    *total = even + odd;
}
