/* The cost is the kernel's path lookups. Threads take runs of neighbouring entries; a run opens the
 * folder that its paths share, so that each stat resolves only the last name or two. */
#include "tree/sweep.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/parallel.h"
#include "tree/stamp.h"

#define RUN_ENTRIES 48
#define RUNS_PER_HELP 32
#define ENTRIES_PER_THREAD 256
#define MAX_SHARED_BYTES 1024

#ifdef O_PATH
#define FOLDER_FLAGS (O_PATH | O_DIRECTORY | O_CLOEXEC)
#else
#define FOLDER_FLAGS (O_RDONLY | O_DIRECTORY | O_CLOEXEC)
#endif

struct qc_sweep {
    qc_sweep_input input;
    int root_fd;
    pid_t process;
    atomic_size_t next;
    size_t thread_count;
    pthread_t threads[QC_SWEEP_MAX_THREADS];
    uint8_t verdicts[];
};

static const char *path_at(const qc_sweep_input *input, size_t id, size_t *length) {
    size_t start = input->starts[id], end = input->starts[id + 1];
    if (start >= end || end > input->paths_length || input->paths[end - 1]) return NULL;
    *length = end - start - 1;
    return input->paths + start;
}

/* The paths are sorted, so what the first and last share, all share. */
static size_t shared_folder(const qc_sweep_input *input, size_t first, size_t last, char *folder) {
    size_t length, shared = 0;
    const char *one = path_at(input, first, &length), *other = path_at(input, last, &length);
    if (!one || !other || *one == '/') return 0;
    for (size_t i = 0; i < MAX_SHARED_BYTES && one[i] && one[i] == other[i]; i++)
        if (one[i] == '/') shared = i + 1;
    memcpy(folder, one, shared);
    folder[shared] = 0;
    return shared;
}

static bool sweep_run(qc_sweep *sweep) {
    const qc_sweep_input *input = &sweep->input;
    size_t first = atomic_fetch_add(&sweep->next, RUN_ENTRIES);
    if (first >= input->count) return false;
    size_t end = first + RUN_ENTRIES < input->count ? first + RUN_ENTRIES : input->count;

    char name[MAX_SHARED_BYTES + 1];
    size_t shared = shared_folder(input, first, end - 1, name);
    int opened = shared ? openat(sweep->root_fd, name, FOLDER_FLAGS) : -1;
    int folder = opened < 0 ? sweep->root_fd : opened;
    if (opened < 0) shared = 0;

    for (size_t id = first; id < end; id++) {
        size_t length;
        const char *path = path_at(input, id, &length);
        if (!path || length < shared) {
            sweep->verdicts[id] = QC_SWEEP_DAMAGED;
        } else if (input->stamps[id] != QC_STAMP_UNWATCHED) {
            /* Absolute paths are git's settings, which are often links. */
            int flags = *path == '/' ? 0 : AT_SYMLINK_NOFOLLOW;
            struct stat status;
            bool failed = fstatat(folder, length > shared ? path + shared : ".", &status, flags);
            bool changed = input->stamps[id] != (failed ? QC_STAMP_MISSING : qc_stamp(&status));
            bool linked = !failed && S_ISREG(status.st_mode) && status.st_nlink > 1;
            sweep->verdicts[id] = changed ? QC_SWEEP_CHANGED : linked ? QC_SWEEP_LINKED : QC_SWEEP_SAME;
        }
    }
    if (opened >= 0) close(opened);
    return true;
}

static void *sweep_all(void *sweep) {
    while (sweep_run(sweep)) {
    }
    return NULL;
}

static void start_threads(qc_sweep *sweep, int allowed) {
    size_t most = qc_fewer(allowed > 0 ? (size_t)allowed : 0, QC_SWEEP_MAX_THREADS);
    size_t wanted = qc_fewer(most, sweep->input.count / ENTRIES_PER_THREAD);
    sweep->thread_count = qc_start_threads(sweep->threads, wanted, sweep_all, sweep);
}

qc_sweep *qc_sweep_start(const char *root, qc_sweep_input input, int threads) {
    qc_sweep *sweep = calloc(1, sizeof *sweep + input.count);
    if (!sweep) return NULL;
    sweep->root_fd = open(root, FOLDER_FLAGS);
    if (sweep->root_fd < 0) {
        int cause = errno;
        free(sweep);
        errno = cause;
        return NULL;
    }
    sweep->input = input;
    sweep->process = getpid();
    start_threads(sweep, threads);
    return sweep;
}

/* Threads do not survive a fork, and the runs that they held were left half done. */
static void restart_if_forked(qc_sweep *sweep) {
    if (sweep->process == getpid()) return;
    sweep->process = getpid();
    sweep->thread_count = 0;
    atomic_store(&sweep->next, 0);
}

bool qc_sweep_help(qc_sweep *sweep) {
    restart_if_forked(sweep);
    for (int i = 0; i < RUNS_PER_HELP; i++)
        if (!sweep_run(sweep)) return false;
    return true;
}

const uint8_t *qc_sweep_join(qc_sweep *sweep) {
    restart_if_forked(sweep);
    atomic_store(&sweep->next, sweep->input.count);
    while (sweep->thread_count) pthread_join(sweep->threads[--sweep->thread_count], NULL);
    return sweep->verdicts;
}

void qc_sweep_free(qc_sweep *sweep) {
    qc_sweep_join(sweep);
    close(sweep->root_fd);
    free(sweep);
}
