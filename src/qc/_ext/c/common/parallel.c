#include "common/parallel.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#define MAX_THREADS 8

typedef struct {
    void (*work)(void *job, size_t part);
    void *job;
    size_t parts;
    atomic_size_t next;
} queue;

static size_t usable_cores(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (!sched_getaffinity(0, sizeof allowed, &allowed)) return (size_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

size_t qc_start_threads(pthread_t *threads, size_t wanted, void *(*run)(void *), void *shared) {
    if (!wanted) return 0;
    size_t count = 0;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (count < wanted && !pthread_create(&threads[count], NULL, run, shared)) count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return count;
}

static void *drain(void *shared) {
    queue *q = shared;
    for (size_t part; (part = atomic_fetch_add(&q->next, 1)) < q->parts;) q->work(q->job, part);
    return NULL;
}

void qc_in_parallel(void (*work)(void *job, size_t part), void *job, size_t parts) {
    queue q = {work, job, parts, 0};
    pthread_t helpers[MAX_THREADS];
    const size_t threads = parts > 1 ? qc_fewer(qc_fewer(parts, usable_cores()), MAX_THREADS) : 1;
    size_t count = qc_start_threads(helpers, threads - 1, drain, &q);
    drain(&q);
    while (count) pthread_join(helpers[--count], NULL);
}
