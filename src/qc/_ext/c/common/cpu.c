#include "common/cpu.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#if defined(QC_HAS_AVX2)
#include <cpuid.h>

/* Asked directly: __builtin_cpu_supports makes a dozen slow CPUID calls as each module loads. */
static qc_cpu best_supported(void) {
    const unsigned saves_sse_and_avx = 6;
    unsigned a, b, c, d;
    __cpuid(1, a, b, c, d);
    if (!(c & bit_OSXSAVE) || !(c & bit_AVX)) return QC_CPU_SCALAR;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & saves_sse_and_avx) != saves_sse_and_avx) return QC_CPU_SCALAR;
    /* Leaf 7 is in range: XSAVE implies leaf 13. */
    __cpuid_count(7, 0, a, b, c, d);
    return b & bit_AVX2 ? QC_CPU_AVX2 : QC_CPU_SCALAR;
}
#elif defined(QC_HAS_NEON)
static qc_cpu best_supported(void) { return QC_CPU_NEON; }
#else
static qc_cpu best_supported(void) { return QC_CPU_SCALAR; }
#endif

qc_cpu qc_cpu_detect(void) {
    static atomic_int known;
    int cpu = atomic_load_explicit(&known, memory_order_relaxed);
    if (!cpu) {
        const char *wanted = getenv("QC_SIMD");
        cpu = wanted && strcmp(wanted, "scalar") == 0 ? QC_CPU_SCALAR : best_supported();
        atomic_store_explicit(&known, cpu, memory_order_relaxed);
    }
    return (qc_cpu)cpu;
}

const char *qc_cpu_name(qc_cpu cpu) {
    return cpu == QC_CPU_AVX2 ? "avx2" : cpu == QC_CPU_NEON ? "neon" : "scalar";
}
