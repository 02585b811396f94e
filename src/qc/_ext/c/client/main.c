#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/client.h"

#define EXIT_INTERRUPTED 130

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

static bool has_word(char **argv, const char *word) {
    for (; *argv; argv++)
        if (!strcmp(*argv, word)) return true;
    return false;
}

static bool has_option(char **argv, const char *name) {
    const size_t length = strlen(name);
    for (; *argv; argv++)
        if (!strncmp(*argv, name, length) && (!(*argv)[length] || (*argv)[length] == '=')) return true;
    return false;
}

static bool wants_help(char **argv) { return has_word(argv, "-h") || has_word(argv, "--help"); }

/* The server parses the arguments in full, and hands back what it should not run. */
static bool reads_the_history(const char *command, char **argv) {
    return !strcmp(command, "status") || (!strcmp(command, "do") && has_word(argv, "--dry-run")) ||
           (!strcmp(command, "audit") && has_option(argv, "--search"));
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
    if (!strcmp(command, "ask") || !strcmp(command, "brief") || reads_the_history(command, argv)) {
        const int server = qc_connect(&call);
        const int code = server < 0 ? QC_NOT_SERVED : qc_exchange(server, &call, INFINITY);
        if (code != QC_NOT_SERVED) _exit(code);
    }
    if (!strcmp(command, "status")) call.server[0] = '\0'; /* It starts nothing. */
    qc_exec_python(&call);
    fprintf(stderr, "qc: cannot run %s (%s); reinstall qc, and link to it rather than copy it\n",
            call.python, strerror(errno));
    return QC_EXIT_ERROR;
}
