/* Run-time choice of instruction set. */
#ifndef QC_CPU_H
#define QC_CPU_H

#if defined(__x86_64__)
#define QC_HAS_AVX2 1
#define QC_HAS_AVX512 1
/* These mark a function that may run only once qc_cpu_detect has returned at least that set. */
#define QC_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2")))
#define QC_TARGET_AVX512 __attribute__((target("avx512f")))
#elif defined(__aarch64__) && !defined(__AARCH64EB__)
#define QC_HAS_NEON 1
#endif

/* On one architecture, each set implies those before it. */
typedef enum { QC_CPU_SCALAR = 1, QC_CPU_NEON, QC_CPU_AVX2, QC_CPU_AVX512 } qc_cpu;

/* The best set that the processor and the system support, unless QC_SIMD asks for less. Decided once. */
qc_cpu qc_cpu_detect(void);

const char *qc_cpu_name(qc_cpu cpu);

#endif
