/* Runs many commands at once from a single poll loop. Keeps no global state. */
#ifndef QC_FANOUT_H
#define QC_FANOUT_H

#include <stddef.h>

#include "spawn/child.h"

#define QC_MAX_WORKERS 64

typedef enum {
    QC_NOT_STARTED,
    QC_ENDED,
    QC_SPAWN_FAILED,
    QC_TIMED_OUT,
    QC_TRUNCATED
} qc_outcome;

typedef struct {
    char *data;
    size_t length, capacity;
} qc_output;

/* Zero it, then set `program` and `argv`. */
typedef struct {
    const char *program;
    char **argv;
    qc_outcome outcome;
    int code; /* The exit code or minus the signal if QC_ENDED; the errno if QC_SPAWN_FAILED. */
    qc_output outputs[QC_STREAMS];
} qc_job;

typedef struct {
    qc_job *job;
    qc_child child;
    double ends_at;
} qc_worker;

/* Zero it, then set the fields down to `max_output`. Times are seconds, and may be infinite. */
typedef struct {
    qc_job *jobs;
    size_t job_count;
    char **envp;
    const char *folder;
    size_t max_workers;
    double timeout, deadline;
    size_t max_output;

    double began_at;
    size_t next_job, worker_count;
    qc_worker workers[QC_MAX_WORKERS];
} qc_fanout;

/* Works until every job is settled and returns 0. Returns EINTR after a signal, and every so often
 * anyway, for the caller to look for Ctrl-C and call again. Any other errno is a failure. */
int qc_fanout_advance(qc_fanout *fanout);

/* Kills and reaps whatever still runs, and frees the outputs. */
void qc_fanout_close(qc_fanout *fanout);

#endif
