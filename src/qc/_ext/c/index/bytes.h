/* Tests 16 bytes of a padded text at once. The compiler's vectors need no dispatch. */
#ifndef QC_BYTES_H
#define QC_BYTES_H

#include <stddef.h>
#include <stdint.h>

typedef uint8_t qc_bytes __attribute__((vector_size(16), aligned(1), may_alias));

/* The place of the first true byte, or 16. */
static inline size_t qc_first_true(qc_bytes truths)
{
#ifdef __SSE2__
    typedef char chars __attribute__((vector_size(16)));
    return (size_t)__builtin_ctz((unsigned)__builtin_ia32_pmovmskb128((chars)truths) | 1u << 16);
#else
    typedef uint64_t halves __attribute__((vector_size(16)));
    const halves found = (halves)truths;
    return found[0]   ? (size_t)__builtin_ctzll(found[0]) / 8
           : found[1] ? (size_t)__builtin_ctzll(found[1]) / 8 + 8
                      : 16;
#endif
}

static inline qc_bytes qc_ascii_word_bytes(qc_bytes some)
{
    return (qc_bytes)(((some | 32) - 'a' < 26) | (some - '0' < 10) | (some == '_'));
}

#endif
