#include "spawn/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/syscall.h>

/* Weak, so that one wheel loads under every C library, whether it has these or not. */
extern int posix_spawn_file_actions_addchdir_np(posix_spawn_file_actions_t *, const char *)
    __attribute__((weak));
extern int posix_spawn_file_actions_addclosefrom_np(posix_spawn_file_actions_t *, int)
    __attribute__((weak));

/* Old headers lack the number, which is the same on x86-64 and arm64. */
#if !defined(SYS_pidfd_open) && (defined(__x86_64__) || defined(__aarch64__))
#define SYS_pidfd_open 434
#endif
#endif

bool qc_child_is_supported(void) {
#ifdef __linux__
    return posix_spawn_file_actions_addchdir_np != NULL;
#else
    return true;
#endif
}

static void close_if_open(int *fd) {
    if (*fd >= 0) close(*fd);
    *fd = -1;
}

/* On failure the caller still closes whichever of `ends` is open. */
static int open_pipe(int ends[2]) {
#ifdef __APPLE__
    /* No pipe2. Until the flag is set, POSIX_SPAWN_CLOEXEC_DEFAULT guards our own children. */
    if (pipe(ends) || fcntl(ends[0], F_SETFD, FD_CLOEXEC) || fcntl(ends[1], F_SETFD, FD_CLOEXEC))
        return errno;
#else
    if (pipe2(ends, O_CLOEXEC)) return errno;
#endif
    /* If our own standard streams are closed, an end may land where the child's are to go. */
    for (int i = 0; i < 2; i++) {
        if (ends[i] > STDERR_FILENO) continue;
        int moved = fcntl(ends[i], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        if (moved < 0) return errno;
        close(ends[i]);
        ends[i] = moved;
    }
    return 0;
}

static int arrange_files(posix_spawn_file_actions_t *actions, int out, int err,
                         const char *folder) {
    int error = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!error) error = posix_spawn_file_actions_adddup2(actions, out, STDOUT_FILENO);
    if (!error) error = posix_spawn_file_actions_adddup2(actions, err, STDERR_FILENO);
    if (!error && folder) error = posix_spawn_file_actions_addchdir_np(actions, folder);
#ifdef __linux__
    if (!error && posix_spawn_file_actions_addclosefrom_np)
        error = posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1);
#endif
    return error;
}

/* Ignored and blocked signals survive exec, and Python ignores SIGPIPE. */
static int arrange_signals(posix_spawnattr_t *attributes) {
    short flags = POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK;
#ifdef __APPLE__
    flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
#endif
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    int error = posix_spawnattr_setsigdefault(attributes, &all);
    if (!error) error = posix_spawnattr_setsigmask(attributes, &none);
    if (!error) error = posix_spawnattr_setpgroup(attributes, 0);
    return error ? error : posix_spawnattr_setflags(attributes, flags);
}

int qc_child_start(qc_child *child, const char *program, char *const argv[], char *const envp[],
                   const char *folder) {
    int out[2] = {-1, -1}, err[2] = {-1, -1};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    pid_t pid = 0;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) return error;
    if (!(error = posix_spawnattr_init(&attributes))) {
        error = open_pipe(out);
        if (!error) error = open_pipe(err);
        if (!error) error = arrange_files(&actions, out[1], err[1], folder);
        if (!error) error = arrange_signals(&attributes);
        if (!error) error = posix_spawn(&pid, program, &actions, &attributes, argv, envp);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    close_if_open(&out[1]);
    close_if_open(&err[1]);
    if (error) {
        close_if_open(&out[0]);
        close_if_open(&err[0]);
        return error;
    }
    *child = (qc_child){pid, {out[0], err[0]}, -1};
    return 0;
}

void qc_child_close_pipe(qc_child *child, int stream) { close_if_open(&child->pipes[stream]); }

bool qc_child_has_ended(qc_child *child) {
    siginfo_t info = {0};
    /* ECHILD: the host program ignores SIGCHLD, so the system has reaped the child already. */
    if (waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT)) return errno == ECHILD;
    if (info.si_pid) return true;
#ifdef SYS_pidfd_open
    if (child->exit_fd < 0) child->exit_fd = (int)syscall(SYS_pidfd_open, child->pid, 0);
#endif
    return false;
}

int qc_child_finish(qc_child *child) {
    int status = 0;
    /* Until it is reaped, the child keeps its id from being given to another process.
     * It is killed by that id too, since it may have left its group. */
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL);
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR) continue;
    for (int stream = 0; stream < QC_STREAMS; stream++) qc_child_close_pipe(child, stream);
    close_if_open(&child->exit_fd);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}
