/* Each 64 bytes become 64 bits that say "word byte". An edge is where a bit differs from the one
 * before it, so starts and ends alternate. */
#include "index/word_map.h"

#include "common/cpu.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef struct {
    uint64_t word, newline;
} block_bits;

/* 63 if there is none. */
static inline uint32_t lowest_bit(uint64_t bits) { return (uint32_t)__builtin_ctzll(bits | 1ull << 63); }

/* Compiled once for each instruction set, with that set's `bits_of` inlined. */
ALWAYS_INLINE size_t next_batch(qc_words *words, block_bits (*bits_of)(const uint8_t *))
{
    qc_edge *edges = words->edges;
    size_t count = words->edge_count % 2, at = words->at;
    uint32_t line = words->line;
    if (count) /* The last batch ended within a word. */
        edges[0] = edges[words->edge_count - 1];
    for (; at <= words->length && count + 64 < 2 * QC_WORD_BATCH; at += 64) {
        block_bits bits = bits_of(words->text + at);
        const uint64_t changes = bits.word ^ (bits.word << 1 | count % 2);
        uint64_t starts = changes & bits.word, ends = changes & ~bits.word;
        qc_edge *start = edges + count + count % 2, *end = edges + (count | 1);
        count += (size_t)__builtin_popcountll(changes);
        /* Whole groups are written, and the surplus is ignored, so that few branches miss. */
        do {
#pragma GCC unroll 4
            for (int i = 0; i < QC_WORD_GROUP; i++, start += 2, end += 2) {
                start->at = (uint32_t)at + lowest_bit(starts), end->at = (uint32_t)at + lowest_bit(ends);
                start->line = line + (uint32_t)__builtin_popcountll(bits.newline & (starts ^ (starts - 1)));
                starts &= starts - 1, ends &= ends - 1;
            }
        } while (starts | ends);
        line += (uint32_t)__builtin_popcountll(bits.newline);
    }
    words->at = at, words->line = line, words->edge_count = count;
    return count / 2;
}

static inline block_bits scalar_bits(const uint8_t *block)
{
    block_bits bits = {0, 0};
    for (int i = 0; i < 64; i++) {
        bits.word |= (uint64_t)qc_is_word_byte(block[i]) << i;
        bits.newline |= (uint64_t)(block[i] == '\n') << i;
    }
    return bits;
}

#ifdef QC_HAS_AVX2
#include <immintrin.h>

QC_TARGET_AVX2 static inline __m256i avx2_within(__m256i bytes, char low, char high)
{
    return _mm256_and_si256(_mm256_cmpgt_epi8(bytes, _mm256_set1_epi8((char)(low - 1))),
                            _mm256_cmpgt_epi8(_mm256_set1_epi8((char)(high + 1)), bytes));
}

QC_TARGET_AVX2 static inline block_bits avx2_bits(const uint8_t *block)
{
    block_bits bits = {0, 0};
    for (int half = 0; half < 64; half += 32) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)(block + half));
        __m256i letters = avx2_within(_mm256_or_si256(bytes, _mm256_set1_epi8(32)), 'a', 'z');
        __m256i others = _mm256_or_si256(avx2_within(bytes, '0', '9'),
                                         _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('_')));
        /* A byte above 127 brings its own top bit. */
        __m256i word = _mm256_or_si256(_mm256_or_si256(letters, others), bytes);
        __m256i newline = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n'));
        bits.word |= (uint64_t)(uint32_t)_mm256_movemask_epi8(word) << half;
        bits.newline |= (uint64_t)(uint32_t)_mm256_movemask_epi8(newline) << half;
    }
    return bits;
}

QC_TARGET_AVX2 static size_t avx2_batch(qc_words *words) { return next_batch(words, avx2_bits); }
#endif

#ifdef QC_HAS_NEON
#include <arm_neon.h>

/* NEON has no movemask: three pairwise sums gather eight places into each byte. */
static inline uint64_t neon_mask(const uint8x16_t truths[4])
{
    static const uint8_t places[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t marked[4];
    for (int i = 0; i < 4; i++)
        marked[i] = vandq_u8(truths[i], vld1q_u8(places));
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(marked[0], marked[1]), vpaddq_u8(marked[2], marked[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

static inline block_bits neon_bits(const uint8_t *block)
{
    uint8x16_t word[4], newline[4];
    for (int i = 0; i < 4; i++) {
        uint8x16_t bytes = vld1q_u8(block + 16 * i);
        uint8x16_t lowered = vorrq_u8(bytes, vdupq_n_u8(32));
        uint8x16_t letters = vcltq_u8(vsubq_u8(lowered, vdupq_n_u8('a')), vdupq_n_u8(26));
        uint8x16_t digits = vcltq_u8(vsubq_u8(bytes, vdupq_n_u8('0')), vdupq_n_u8(10));
        uint8x16_t others =
            vorrq_u8(vceqq_u8(bytes, vdupq_n_u8('_')), vcgtq_u8(bytes, vdupq_n_u8(127)));
        word[i] = vorrq_u8(vorrq_u8(letters, digits), others);
        newline[i] = vceqq_u8(bytes, vdupq_n_u8('\n'));
    }
    return (block_bits){neon_mask(word), neon_mask(newline)};
}
#endif

size_t qc_words_next(qc_words *words)
{
#ifdef QC_HAS_AVX2
    if (qc_cpu_detect() >= QC_CPU_AVX2)
        return avx2_batch(words);
#endif
#ifdef QC_HAS_NEON
    if (qc_cpu_detect() == QC_CPU_NEON)
        return next_batch(words, neon_bits);
#endif
    return next_batch(words, scalar_bits);
}
