/* Runs `qc hook`. To an agent, another exit code than 0 is an error or blocks the prompt. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "client/client.h"

/* As in `qc.briefs.hook.process` and `qc.briefs.hook.events`. */
#define DEADLINE_VARIABLE "_QC_HOOK_DEADLINE"
#define MISSED "missed"
#define DEADLINE_SECONDS 2.0
#define MAX_EVENT_BYTES (16 << 20)
/* Tests set another deadline here. */
#define SECONDS_VARIABLE "_QC_HOOK_SECONDS"
/* Each wait ends at the deadline. An alarm this much later ends a write that blocks. */
#define GRACE_SECONDS 0.5
#define COUNTING_SECONDS 30.0

static volatile sig_atomic_t child;

static void leave(int number) {
    (void)number;
    if (child > 0) kill(child, SIGKILL);
    _exit(0);
}

static void leave_after(double seconds) {
    const long long micros = (long long)(seconds * 1e6) + 1;
    const struct timeval wait = {(time_t)(micros / 1000000), (suseconds_t)(micros % 1000000)};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = wait}, NULL);
}

static void leave_on_signals(void) {
    static const int numbers[] = {SIGALRM, SIGINT, SIGTERM, SIGSEGV, SIGBUS, SIGILL, SIGABRT};
    sigset_t handled;
    sigemptyset(&handled);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        qc_on_signal(numbers[i], leave);
        sigaddset(&handled, numbers[i]);
    }
    sigprocmask(SIG_UNBLOCK, &handled, NULL);
}

static bool read_to_end(int fd, qc_bytes *bytes, double deadline) {
    while (bytes->length <= MAX_EVENT_BYTES) {
        if (!qc_is_ready(fd, POLLIN, deadline)) return false;
        if (qc_read_some(fd, bytes) <= 0) break;
    }
    return true;
}

/* Python runs as a child, so that its crash is not ours, and is killed at the deadline. Says
 * whether it replied. */
static bool run_python(const qc_call *call, const char *told, double deadline) {
    int input[2], output[2];
    if (pipe(input) || pipe(output)) return false;
    setenv(DEADLINE_VARIABLE, told, 1);
    if (!(child = fork())) {
        dup2(input[0], STDIN_FILENO), close(input[0]), close(input[1]);
        dup2(output[1], STDOUT_FILENO), close(output[0]), close(output[1]);
        qc_exec_python(call);
        _exit(0);
    }
    close(input[0]), close(output[1]);
    fcntl(input[1], F_SETFL, O_NONBLOCK);
    const bool is_fed = qc_send(input[1], &call->input, deadline);
    if (!is_fed && child > 0) kill(child, SIGKILL); /* It would take half an event for a whole. */
    close(input[1]);
    qc_bytes reply = {0};
    if (!read_to_end(output[0], &reply, deadline) && child > 0) kill(child, SIGKILL);
    child = 0;
    close(output[0]);
    const bool is_whole = reply.length && reply.data[reply.length - 1] == '\n';
    if (is_whole) qc_write_all(STDOUT_FILENO, reply.data, reply.length);
    free(reply.data);
    return is_whole;
}

/* Only this process knows that no reply came in time, whether from a queue, a hung server or a slow
 * Python. It leaves one behind, which holds none of the agent's pipes, to journal that and to start
 * a server if there is none. */
static void count_the_miss(const qc_call *call) {
    if (fork()) return;
    setpgid(0, 0);
    const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) dup2(nowhere, fd);
    run_python(call, MISSED, qc_now() + COUNTING_SECONDS);
}

static bool reply(qc_call *call, double deadline) {
    if (!read_to_end(STDIN_FILENO, &call->input, deadline)) return false;
    const int server = qc_connect(call);
    if (server >= 0 && qc_exchange(server, call, deadline) != QC_NOT_SERVED) return true;
    char told[32];
    snprintf(told, sizeof told, "%.3f", deadline + 0.001);
    return qc_now() < deadline && run_python(call, told, deadline);
}

void qc_run_hook(qc_call *call) {
    const double seconds = qc_seconds_in(SECONDS_VARIABLE, DEADLINE_SECONDS);
    const double deadline = qc_now() + seconds;
    leave_on_signals();
    leave_after(seconds + GRACE_SECONDS);
    const char *disabled = getenv("QC_DISABLE");
    /* Some clients report a hook that does not read its input. */
    if (disabled && *disabled && strcmp(disabled, "0"))
        read_to_end(STDIN_FILENO, &call->input, deadline);
    else if (!reply(call, deadline) && qc_now() >= deadline)
        count_the_miss(call);
    _exit(0);
}
