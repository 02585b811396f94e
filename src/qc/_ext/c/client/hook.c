/* Runs `qc hook`. To an agent, another exit code than 0 is an error or blocks the prompt. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/client.h"

/* As in `qc.briefs.hook.process` and `qc.briefs.hook.events`. */
#define SECONDS_VARIABLE "_QC_HOOK_SECONDS"
#define DEADLINE_SECONDS 2.0
#define MAX_EVENT_BYTES (16 << 20)
/* Python keeps the deadline itself, unless it is stuck in C. This lets it start and close. */
#define GRACE_SECONDS 1.5
#define MAX_SECONDS 3600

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

static double seconds_allowed(void) {
    const char *given = getenv(SECONDS_VARIABLE);
    const double seconds = given ? strtod(given, NULL) : 0;
    return seconds > 0 && seconds < MAX_SECONDS ? seconds : DEADLINE_SECONDS;
}

static double seconds_left(double deadline) {
    const double left = deadline - qc_now();
    if (left <= 0) _exit(0);
    return left;
}

/* Python runs as a child, so that its crash is not ours. It is fed any input that was read. */
static void run_python(const qc_call *call, double seconds) {
    char text[32];
    snprintf(text, sizeof text, "%.3f", seconds);
    setenv(SECONDS_VARIABLE, text, 1);
    leave_after(seconds + GRACE_SECONDS);
    int ends[2] = {-1, -1};
    const bool is_fed = call->input.length > 0;
    if (is_fed && pipe(ends)) return;
    if (!(child = fork())) {
        if (is_fed) dup2(ends[0], STDIN_FILENO), close(ends[0]), close(ends[1]);
        qc_exec_python(call);
        _exit(0);
    }
    if (is_fed) {
        close(ends[0]);
        qc_write_all(ends[1], call->input.data, call->input.length);
        close(ends[1]);
    }
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
}

void qc_run_hook(qc_call *call) {
    const double deadline = qc_now() + seconds_allowed();
    leave_on_signals();
    leave_after(seconds_left(deadline));
    const char *disabled = getenv("QC_DISABLE");
    const int server = disabled && *disabled && strcmp(disabled, "0") ? -1 : qc_connect(call);
    if (server >= 0) {
        while (call->input.length <= MAX_EVENT_BYTES && qc_read_some(STDIN_FILENO, &call->input) > 0)
            continue;
        if (qc_exchange(server, call, seconds_left(deadline)) != QC_NOT_SERVED) _exit(0);
    }
    run_python(call, seconds_left(deadline));
    _exit(0);
}
