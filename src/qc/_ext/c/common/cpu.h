/* Run-time choice of instruction set. */
#ifndef QC_CPU_H
#define QC_CPU_H

#if defined(__x86_64__)
#define QC_HAS_AVX2 1
/* Marks a function that may run only once qc_cpu_detect has returned QC_CPU_AVX2. */
#define QC_TARGET_AVX2 __attribute__((target("avx2")))
#elif defined(__aarch64__) && !defined(__AARCH64EB__)
#define QC_HAS_NEON 1
#endif

typedef enum { QC_CPU_SCALAR = 1, QC_CPU_AVX2, QC_CPU_NEON } qc_cpu;

/* The best set that this processor has, or scalar under QC_SIMD=scalar. Decided once. */
qc_cpu qc_cpu_detect(void);

const char *qc_cpu_name(qc_cpu cpu);

#endif
