/* One child process, alone in a new process group, with pipes from its two outputs. */
#ifndef QC_CHILD_H
#define QC_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

enum { QC_STDOUT, QC_STDERR, QC_STREAMS };

/* Owns the process and the descriptors. A closed descriptor is -1. */
typedef struct {
    pid_t pid;
    int pipes[QC_STREAMS];
    int exit_fd;
} qc_child;

/* False under a glibc before 2.29, whose posix_spawn cannot change folder. */
bool qc_child_is_supported(void);

/* Returns 0, or an errno with nothing left open. `program` is absolute; `folder` may be NULL. */
int qc_child_start(qc_child *child, const char *program, char *const argv[], char *const envp[],
                   const char *folder);

void qc_child_close_pipe(qc_child *child, int stream);

/* Neither waits nor reaps. If the child still runs, opens `exit_fd` where the system can: a
 * descriptor that turns readable when the child ends. */
bool qc_child_has_ended(qc_child *child);

/* Kills all that is left of the group, reaps the child and closes everything.
 * Returns the exit code, or minus the signal. */
int qc_child_finish(qc_child *child);

#endif
