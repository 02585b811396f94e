#include "numeric/path.h"

#ifdef QC_HAS_AVX2
#include <immintrin.h>

#define VECTOR_PATH qc_avx2_path
#define VECTOR_BYTES 32
#define VECTOR_TARGET QC_TARGET_AVX2
#define MASK_BITS_PER_BYTE 1
#define BYTE_MASK(vector) ((uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)(vector)))
#define LOAD_AS_DOUBLES(floats) _mm256_cvtps_pd(_mm_loadu_ps(floats))
#define LOAD_COLUMN(top, stride)                                                        \
    _mm256_setr_ps((top)[0], (top)[stride], (top)[2 * (stride)], (top)[3 * (stride)],   \
                   (top)[4 * (stride)], (top)[5 * (stride)], (top)[6 * (stride)], (top)[7 * (stride)])
#define SELECT(mask, yes, no) ((ints)_mm256_blendv_ps((__m256)(no), (__m256)(yes), (__m256)(mask)))
#define HIGHER(one, other) ((ints)_mm256_max_epi32((__m256i)(one), (__m256i)(other)))
#define LOWER(one, other) ((ints)_mm256_min_epi32((__m256i)(one), (__m256i)(other)))

#include "numeric/vector.h"
#endif
