#include "numeric/path.h"

#ifdef QC_HAS_AVX2
#include <immintrin.h>

#define VECTOR_PATH qc_avx2_path
#define VECTOR_BYTES 32
#define VECTOR_TARGET QC_TARGET_AVX2
#define MASK_BITS_PER_BYTE 1
#define BYTE_MASK(vector) ((uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)(vector)))
#define LOAD_AS_DOUBLES(floats) _mm256_cvtps_pd(_mm_loadu_ps(floats))

#include "numeric/vector.h"
#endif
