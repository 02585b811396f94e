#include "numeric/path.h"

#ifdef QC_HAS_NEON
#include <arm_neon.h>

#define VECTOR_PATH qc_neon_path
#define VECTOR_BYTES 16
#define VECTOR_TARGET
/* NEON has no movemask. A narrowing shift leaves four bits of each byte, and one is kept. */
#define MASK_BITS_PER_BYTE 4
#define BYTE_MASK(vector)                                                          \
    (vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16((uint16x8_t)(vector), 4)), 0) & \
     0x1111111111111111u)
#define LOAD_AS_DOUBLES(floats) vcvt_f64_f32(vld1_f32(floats))
#define LOAD_COLUMN(top, stride) \
    ((float32x4_t){(top)[0], (top)[stride], (top)[2 * (stride)], (top)[3 * (stride)]})
#define SELECT(mask, yes, no) ((ints)vbslq_s32((uint32x4_t)(mask), (int32x4_t)(yes), (int32x4_t)(no)))
#define HIGHER(one, other) ((ints)vmaxq_s32((int32x4_t)(one), (int32x4_t)(other)))
#define LOWER(one, other) ((ints)vminq_s32((int32x4_t)(one), (int32x4_t)(other)))

#include "numeric/vector.h"
#endif
