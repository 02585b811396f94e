/* The `qc` program. It hands the calls that only read to the resident server, and runs Python for
 * anything else and whenever the server does not answer. `qc.cli.server.protocol` has the format. */
#ifndef QC_CLIENT_H
#define QC_CLIENT_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

enum { QC_EXIT_ERROR = 2, QC_NOT_SERVED = -1 };

typedef struct {
    char *data;
    size_t length, capacity;
} qc_bytes;

typedef struct {
    char **argv;
    const char *program;   /* as it was called, links and all */
    char python[PATH_MAX]; /* the Python entry point, which lies beside the real program */
    char server[24];       /* the name of the server that suits this call; empty if none may run */
    qc_bytes input;        /* what has been read of standard input */
} qc_call;

/* io.c */
double qc_now(void);
/* Reads a time from the environment, or gives the `usual` one. */
double qc_seconds_in(const char *variable, double usual);
bool qc_append(qc_bytes *bytes, const void *data, size_t length);
/* Appends one read. Returns its size, 0 at the end, or -1. */
long qc_read_some(int fd, qc_bytes *bytes);
/* Returns 0 or an errno. */
int qc_write_all(int fd, const char *data, size_t length);
/* Waits for a `poll` event. It looks at least once, even if `until` has passed. */
bool qc_is_ready(int fd, short event, double until);
/* Writes to a descriptor that does not block. False if that fails, or is not done by `until`. */
bool qc_send(int fd, const qc_bytes *bytes, double until);
void qc_on_signal(int number, void (*handler)(int));

/* address.c: returns a socket to this user's server, or -1. Sets `call->server`. */
int qc_connect(qc_call *call);

/* exchange.c: has the server run the call by the `deadline`, which may be infinite, and writes what
 * it printed. Returns the exit code, or QC_NOT_SERVED with nothing written. Closes the socket. */
int qc_exchange(int server, const qc_call *call, double deadline);

/* pager.c: shows a text in the pager, and waits for that. False if it could not be started. */
bool qc_page(const char *text, size_t length);

/* python.c */
void qc_find_python(qc_call *call);
/* Becomes the Python entry point. Returns only if it cannot, with errno set. */
void qc_exec_python(const qc_call *call);

/* hook.c: exits 0 by the hook's deadline, whatever happens. */
_Noreturn void qc_run_hook(qc_call *call);

#endif
