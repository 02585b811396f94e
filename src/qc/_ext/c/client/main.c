#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/client.h"

#define EXIT_INTERRUPTED 130
/* How long a server may take over an ask or a brief before Python starts on it afresh. */
#define ANSWER_SECONDS 5.0

static void ignore(int number) { (void)number; }

static void interrupt(int number) {
    (void)number;
    _exit(EXIT_INTERRUPTED);
}

/* Otherwise the socket could take a closed stream's number, and be sent the output. */
static void open_closed_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) return;
}

/* Unlike an ignored signal, a handled one is back at its default after exec. */
static void handle_signals(void) {
    struct sigaction before;
    if (!sigaction(SIGINT, NULL, &before) && before.sa_handler != SIG_IGN)
        qc_on_signal(SIGINT, interrupt);
    qc_on_signal(SIGPIPE, ignore);
}

static bool wants_help(char **argv) {
    for (; *argv; argv++)
        if (!strcmp(*argv, "-h") || !strcmp(*argv, "--help")) return true;
    return false;
}

int main(int argc, char **argv) {
    static qc_call call;
    if (argc < 1) return QC_EXIT_ERROR;
    call.argv = argv;
    open_closed_streams();
    handle_signals();
    qc_find_python(&call);

    const char *command = argc > 1 && !wants_help(argv) ? argv[1] : "";
    if (strchr(command, ' ')) command = "ask";
    if (!strcmp(command, "hook") && !isatty(STDIN_FILENO)) qc_run_hook(&call);
    if (!strcmp(command, "ask") || !strcmp(command, "brief")) {
        const int server = qc_connect(&call);
        const int code = server < 0 ? QC_NOT_SERVED : qc_exchange(server, &call, ANSWER_SECONDS);
        if (code != QC_NOT_SERVED) _exit(code);
    }
    qc_exec_python(&call);
    fprintf(stderr, "qc: cannot run %s (%s); reinstall qc, and link to it rather than copy it\n",
            call.python, strerror(errno));
    return QC_EXIT_ERROR;
}
