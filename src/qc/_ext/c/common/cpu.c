#include "common/cpu.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#if defined(QC_HAS_AVX2)
#include <cpuid.h>

/* Asked directly: __builtin_cpu_supports makes a dozen slow CPUID calls as each module loads. */
static qc_cpu best_supported(void) {
    /* Which registers the system saves. macOS owns up to AVX-512's only after their first use, so
     * it gets AVX2. */
    const unsigned sse_and_avx = 0x06, masks_and_zmm = 0xE0;
    unsigned saved, a, b, c, d;
    __cpuid(1, a, b, c, d);
    if (!(c & bit_OSXSAVE) || !(c & bit_AVX)) return QC_CPU_SCALAR;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if ((saved & sse_and_avx) != sse_and_avx) return QC_CPU_SCALAR;
    /* Leaf 7 is in range: XSAVE implies leaf 13. */
    __cpuid_count(7, 0, a, b, c, d);
    if (!(b & bit_AVX2) || !(b & bit_BMI) || !(b & bit_BMI2)) return QC_CPU_SCALAR;
    return b & bit_AVX512F && (saved & masks_and_zmm) == masks_and_zmm ? QC_CPU_AVX512 : QC_CPU_AVX2;
}
#elif defined(QC_HAS_NEON)
static qc_cpu best_supported(void) { return QC_CPU_NEON; }
#else
static qc_cpu best_supported(void) { return QC_CPU_SCALAR; }
#endif

static qc_cpu best_allowed(void) {
    const char *limit = getenv("QC_SIMD");
    if (limit && !strcmp(limit, "scalar")) return QC_CPU_SCALAR;
    const qc_cpu best = best_supported();
    return best == QC_CPU_AVX512 && limit && !strcmp(limit, "avx2") ? QC_CPU_AVX2 : best;
}

qc_cpu qc_cpu_detect(void) {
    static atomic_int known;
    int cpu = atomic_load_explicit(&known, memory_order_relaxed);
    if (!cpu) atomic_store_explicit(&known, cpu = best_allowed(), memory_order_relaxed);
    return (qc_cpu)cpu;
}

const char *qc_cpu_name(qc_cpu cpu) {
    static const char *const names[] = {[QC_CPU_SCALAR] = "scalar", [QC_CPU_NEON] = "neon",
                                        [QC_CPU_AVX2] = "avx2", [QC_CPU_AVX512] = "avx512"};
    return names[cpu];
}
