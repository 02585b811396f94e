#include "spawn/fanout.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* A signal that arrives outside poll, or on another thread, waits at most this long. */
#define TURN_SECONDS 0.05
/* How often to poll for the exit of a child that has closed its pipes, where there is no pidfd. */
#define EXIT_CHECK_SECONDS 0.001
#define FIRST_CAPACITY 4096

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double earlier(double a, double b) { return a < b ? a : b; }

static bool pipes_are_closed(const qc_child *child) {
    return child->pipes[QC_STDOUT] < 0 && child->pipes[QC_STDERR] < 0;
}

/* The last worker takes the place of the one that is retired. */
static void retire(qc_fanout *fanout, qc_worker *worker, qc_outcome outcome) {
    worker->job->code = qc_child_finish(&worker->child);
    worker->job->outcome = outcome;
    *worker = fanout->workers[--fanout->worker_count];
}

static void start_jobs(qc_fanout *fanout, double turn_ends_at) {
    const double last_moment = fanout->began_at + fanout->deadline;
    while (fanout->next_job < fanout->job_count && fanout->worker_count < fanout->max_workers &&
           fanout->worker_count < QC_MAX_WORKERS) {
        const double time = now();
        if (time >= last_moment) fanout->next_job = fanout->job_count;
        if (time >= earlier(last_moment, turn_ends_at)) return;
        qc_job *job = &fanout->jobs[fanout->next_job];
        qc_worker *worker = &fanout->workers[fanout->worker_count];
        int error =
            qc_child_start(&worker->child, job->program, job->argv, fanout->envp, fanout->folder);
        /* Out of descriptors or processes: go on with as many workers as there is room for. */
        if ((error == EMFILE || error == ENFILE || error == EAGAIN) && fanout->worker_count) {
            fanout->max_workers = fanout->worker_count;
            return;
        }
        fanout->next_job++;
        if (error) {
            job->outcome = QC_SPAWN_FAILED;
            job->code = error;
        } else {
            worker->job = job;
            worker->ends_at = earlier(time + fanout->timeout, last_moment);
            fanout->worker_count++;
        }
    }
}

/* One read, which poll has said will not block. The byte past `limit` shows truncation. */
static int read_some(qc_worker *worker, int stream, size_t limit) {
    qc_output *output = &worker->job->outputs[stream];
    if (output->length == output->capacity) {
        size_t capacity = output->capacity ? 2 * output->capacity : FIRST_CAPACITY;
        if (capacity > limit) capacity = limit + 1;
        char *grown = realloc(output->data, capacity);
        if (!grown) return ENOMEM;
        output->data = grown;
        output->capacity = capacity;
    }
    ssize_t count = read(worker->child.pipes[stream], output->data + output->length,
                         output->capacity - output->length);
    if (count < 0) return errno == EINTR || errno == EAGAIN ? 0 : errno;
    if (count == 0) qc_child_close_pipe(&worker->child, stream);
    output->length += (size_t)count;
    return 0;
}

static int serve(qc_fanout *fanout, qc_worker *worker, const struct pollfd *polled, double time) {
    for (int stream = 0; stream < QC_STREAMS; stream++) {
        if (!polled[stream].revents || worker->child.pipes[stream] < 0) continue;
        int error = read_some(worker, stream, fanout->max_output);
        if (error) return error;
        if (worker->job->outputs[stream].length > fanout->max_output) {
            worker->job->outputs[stream].length = fanout->max_output;
            retire(fanout, worker, QC_TRUNCATED);
            return 0;
        }
    }
    if (pipes_are_closed(&worker->child) && qc_child_has_ended(&worker->child))
        retire(fanout, worker, QC_ENDED);
    else if (time >= worker->ends_at)
        retire(fanout, worker, QC_TIMED_OUT);
    return 0;
}

static int wait_and_serve(qc_fanout *fanout, double until) {
    struct pollfd polled[QC_MAX_WORKERS * QC_STREAMS];
    const size_t count = fanout->worker_count;
    const double time = now();
    for (size_t i = 0; i < count; i++) {
        const qc_child *child = &fanout->workers[i].child;
        struct pollfd *own = polled + i * QC_STREAMS;
        for (int stream = 0; stream < QC_STREAMS; stream++)
            own[stream] = (struct pollfd){child->pipes[stream], POLLIN, 0};
        if (pipes_are_closed(child)) {
            own[0].fd = child->exit_fd;
            if (child->exit_fd < 0) until = earlier(until, time + EXIT_CHECK_SECONDS);
        }
        until = earlier(until, fanout->workers[i].ends_at);
    }
    const int milliseconds = until > time ? (int)((until - time) * 1000 + 0.999) : 0;
    if (poll(polled, (nfds_t)(count * QC_STREAMS), milliseconds) < 0)
        return errno == EAGAIN ? EINTR : errno;
    const double woke_at = now();
    int error = 0;
    /* Backwards, so that retiring a worker moves only one that has been served. */
    for (size_t i = count; i-- > 0 && !error;)
        error = serve(fanout, &fanout->workers[i], polled + i * QC_STREAMS, woke_at);
    return error;
}

int qc_fanout_advance(qc_fanout *fanout) {
    if (!fanout->began_at) fanout->began_at = now();
    const double turn_ends_at = now() + TURN_SECONDS;
    do {
        start_jobs(fanout, turn_ends_at);
        if (!fanout->worker_count) return fanout->next_job < fanout->job_count ? EINTR : 0;
        int error = wait_and_serve(fanout, turn_ends_at);
        if (error) return error;
    } while (now() < turn_ends_at);
    return EINTR;
}

void qc_fanout_close(qc_fanout *fanout) {
    while (fanout->worker_count) retire(fanout, &fanout->workers[0], QC_TIMED_OUT);
    for (size_t i = 0; i < fanout->job_count; i++)
        for (int stream = 0; stream < QC_STREAMS; stream++)
            free(fanout->jobs[i].outputs[stream].data);
}
