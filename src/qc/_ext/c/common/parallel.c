#include "common/parallel.h"

#include <pthread.h>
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

static void *drain(void *shared) {
    queue *q = shared;
    for (size_t part; (part = atomic_fetch_add(&q->next, 1)) < q->parts;) q->work(q->job, part);
    return NULL;
}

void qc_in_parallel(void (*work)(void *job, size_t part), void *job, size_t parts) {
    queue q = {work, job, parts, 0};
    pthread_t helpers[MAX_THREADS];
    size_t count = 0;
    if (parts > 1) {
        const size_t cores = usable_cores();
        /* Signals stay with the caller. */
        sigset_t all, before;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        while (count + 1 < parts && count + 1 < cores && count + 1 < MAX_THREADS &&
               !pthread_create(&helpers[count], NULL, drain, &q))
            count++;
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    drain(&q);
    while (count) pthread_join(helpers[--count], NULL);
}
