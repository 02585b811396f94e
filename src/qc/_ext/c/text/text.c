/* The vectors are the compiler's own, which every x86-64 and ARM64 processor has. */
#include "text/text.h"

#include <string.h>

typedef uint8_t bytes __attribute__((vector_size(16)));
typedef uint64_t halves __attribute__((vector_size(16)));

enum { WIDTH = sizeof(bytes), BLOCK = 64, USUAL_LINES = 3, LONGEST_SHORT_WORD = 64, MOST_IN_A_BYTE = 240 };

static inline bytes equal(const char *at, char byte) {
    bytes loaded;
    memcpy(&loaded, at, WIDTH);
    return (bytes)(loaded == (uint8_t)byte);
}

/* One bit for each byte of a comparison, the first lowest. */
static inline uint64_t bits_of(bytes flags) {
    const halves ones = (halves)flags & 0x0101010101010101u;
    return ones[0] * 0x0102040810204080u >> 56 | ones[1] * 0x0102040810204080u >> 56 << 8;
}

const char *qc_find_word(const char *text, size_t length, const char *word, size_t word_length) {
    const size_t last = word_length - 1;
    size_t at = 0;
    for (; word_length <= LONGEST_SHORT_WORD && at + last + WIDTH <= length; at += WIDTH) {
        const bytes ends = equal(text + at, word[0]) & equal(text + at + last, word[last]);
        if (!(((halves)ends)[0] | ((halves)ends)[1])) continue;
        for (uint64_t bits = bits_of(ends); bits; bits &= bits - 1) {
            const char *start = text + at + __builtin_ctzll(bits);
            if (!memcmp(start, word, last)) return start;
        }
    }
    return memmem(text + at, length - at, word, word_length);
}

static inline uint8_t count_in_few(const char *text, size_t length) {
    uint8_t count = 0; /* So narrow a sum takes a whole vector at a step. */
    for (size_t i = 0; i < length; i++) count += text[i] == '\n';
    return count;
}

size_t qc_count_breaks(const char *text, size_t length) {
    size_t count = 0, at = 0;
    for (; at + MOST_IN_A_BYTE <= length; at += MOST_IN_A_BYTE)
        count += count_in_few(text + at, MOST_IN_A_BYTE);
    return count + count_in_few(text + at, length - at);
}

size_t qc_after_breaks(const char *text, size_t length, size_t count) {
    size_t at = 0, passed;
    for (; at + MOST_IN_A_BYTE <= length; at += MOST_IN_A_BYTE, count -= passed)
        if ((passed = count_in_few(text + at, MOST_IN_A_BYTE)) >= count) break;
    for (; count; count--) {
        const char *found = memchr(text + at, '\n', length - at);
        if (!found) return length + 1;
        at = (size_t)(found - text) + 1;
    }
    return at;
}

void qc_line_starts(const char *text, size_t length, uint32_t *starts) {
    size_t at = 0;
    for (; at + BLOCK <= length; at += BLOCK) {
        uint64_t bits = 0;
        for (size_t i = 0; i < BLOCK; i += WIDTH) bits |= bits_of(equal(text + at + i, '\n')) << i;
        /* Writing a few, whether or not they are there, spares a mispredicted branch a line. */
        do
            for (size_t i = 0; i < USUAL_LINES; i++) {
                *starts = (uint32_t)(at + 1 + (size_t)__builtin_ctzll(bits | 1ull << 63));
                starts += bits != 0, bits &= bits - 1;
            }
        while (bits);
    }
    for (; at < length; at++)
        if (text[at] == '\n') *starts++ = (uint32_t)(at + 1);
}
