/* Each 64 bytes become 64 bits that say "word byte". An edge is where a bit differs from the one
 * before it, so starts and ends alternate. */
#include "index/word_map.h"

#include "common/cpu.h"

static inline uint64_t scalar_bits(const uint8_t *block)
{
    uint64_t bits = 0;
    for (int i = 0; i < 64; i++)
        bits |= (uint64_t)qc_is_word_byte(block[i]) << i;
    return bits;
}

#ifdef QC_HAS_AVX2
#include <immintrin.h>

QC_TARGET_AVX2 static inline __m256i avx2_within(__m256i bytes, char low, char high)
{
    return _mm256_and_si256(_mm256_cmpgt_epi8(bytes, _mm256_set1_epi8((char)(low - 1))),
                            _mm256_cmpgt_epi8(_mm256_set1_epi8((char)(high + 1)), bytes));
}

QC_TARGET_AVX2 static uint64_t avx2_bits(const uint8_t *block)
{
    uint64_t bits = 0;
    for (int half = 0; half < 64; half += 32) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)(block + half));
        __m256i letters = avx2_within(_mm256_or_si256(bytes, _mm256_set1_epi8(32)), 'a', 'z');
        __m256i others = _mm256_or_si256(avx2_within(bytes, '0', '9'),
                                         _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('_')));
        /* A byte above 127 brings its own top bit. */
        __m256i word = _mm256_or_si256(_mm256_or_si256(letters, others), bytes);
        bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8(word) << half;
    }
    return bits;
}
#endif

#ifdef QC_HAS_NEON
#include <arm_neon.h>

static uint64_t neon_bits(const uint8_t *block)
{
    static const uint8_t places[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t marked[4];
    for (int i = 0; i < 4; i++) {
        uint8x16_t bytes = vld1q_u8(block + 16 * i);
        uint8x16_t lowered = vorrq_u8(bytes, vdupq_n_u8(32));
        uint8x16_t letters = vcltq_u8(vsubq_u8(lowered, vdupq_n_u8('a')), vdupq_n_u8(26));
        uint8x16_t digits = vcltq_u8(vsubq_u8(bytes, vdupq_n_u8('0')), vdupq_n_u8(10));
        uint8x16_t others =
            vorrq_u8(vceqq_u8(bytes, vdupq_n_u8('_')), vcgtq_u8(bytes, vdupq_n_u8(127)));
        marked[i] = vandq_u8(vorrq_u8(vorrq_u8(letters, digits), others), vld1q_u8(places));
    }
    /* NEON has no movemask: three pairwise sums gather eight places into each byte. */
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(marked[0], marked[1]), vpaddq_u8(marked[2], marked[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}
#endif

size_t qc_word_edges(const uint8_t *text, size_t length, uint32_t *edges)
{
    uint64_t (*bits_of)(const uint8_t *) = scalar_bits;
#ifdef QC_HAS_AVX2
    if (qc_cpu_detect() == QC_CPU_AVX2)
        bits_of = avx2_bits;
#endif
#ifdef QC_HAS_NEON
    if (qc_cpu_detect() == QC_CPU_NEON)
        bits_of = neon_bits;
#endif
    size_t count = 0;
    uint64_t carry = 0;
    for (size_t at = 0; at <= length; at += 64) {
        uint64_t bits = bits_of(text + at);
        for (uint64_t changes = bits ^ (bits << 1 | carry); changes; changes &= changes - 1)
            edges[count++] = (uint32_t)(at + (size_t)__builtin_ctzll(changes));
        carry = bits >> 63;
    }
    return count;
}
