/* Sends a call to the server, and plays back its reply. */
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "client/client.h"

#define MAX_REQUEST_BYTES (1 << 20)
#define MAX_REPLY_BYTES (64 << 20)
/* A server that is at work says so ten times a second. A caller leaves after so long a silence, in
 * the queue and once its call has been taken. */
#define QUEUED_SECONDS 0.4
#define TAKEN_SECONDS 5.0
/* Tests set another time for both here. */
#define PATIENCE_VARIABLE "_QC_PATIENCE_SECONDS"

enum { WORKING = 'W', TAKEN = 'T', OUTPUT = '1', ERRORS = '2', PAGED = 'P', EXIT = 'X' };
enum { FOLDER, ARGUMENTS, ENVIRONMENT, INPUT, PARTS };

typedef struct {
    char magic[4];
    uint32_t terminals, deadline, sizes[PARTS];
} request_header;

typedef struct {
    uint32_t kind, value;
} frame;

extern char **environ;

static bool append_words(qc_bytes *request, char *const *words, uint32_t *size) {
    const size_t start = request->length;
    for (; *words; words++)
        if (!qc_append(request, *words, strlen(*words) + 1)) return false;
    *size = (uint32_t)(request->length - start);
    return true;
}

static bool build_request(qc_bytes *request, const qc_call *call, double deadline) {
    request_header header = {{'q', 'c', '/', '1'}, 0, 0, {0}};
    if (isfinite(deadline)) header.deadline = (uint32_t)(uint64_t)(deadline * 1000 + 1);
    header.terminals = (uint32_t)(isatty(STDOUT_FILENO) | isatty(STDERR_FILENO) << 1);
    struct winsize size;
    if (header.terminals & 1 && !ioctl(STDOUT_FILENO, TIOCGWINSZ, &size))
        header.terminals |= (size.ws_col & 0xfffu) << 8 | (size.ws_row & 0xfffu) << 20;
    header.sizes[INPUT] = (uint32_t)call->input.length;
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder) || !qc_append(request, &header, sizeof header) ||
        !append_words(request, (char *[]){folder, NULL}, &header.sizes[FOLDER]) ||
        !append_words(request, call->argv + 1, &header.sizes[ARGUMENTS]) ||
        !append_words(request, environ, &header.sizes[ENVIRONMENT]) ||
        request->length + call->input.length > MAX_REQUEST_BYTES ||
        !qc_append(request, call->input.data, call->input.length))
        return false;
    memcpy(request->data, &header, sizeof header);
    return true;
}

static double sooner(double deadline, double seconds) {
    const double then = qc_now() + seconds;
    return then < deadline ? then : deadline;
}

static bool has_text(frame it) { return it.kind == OUTPUT || it.kind == ERRORS || it.kind == PAGED; }

/* Reads the frame at `*at` and moves past it. False if it is not all there. */
static bool next_frame(const qc_bytes *reply, size_t *at, frame *next) {
    if (reply->length - *at < sizeof *next) return false;
    memcpy(next, reply->data + *at, sizeof *next);
    const size_t size = has_text(*next) ? next->value : 0;
    if (reply->length - *at - sizeof *next < size) return false;
    *at += sizeof *next + size;
    return true;
}

/* The whole reply is read before any is shown, so that a server's death repeats no output. */
static bool receive(int server, qc_bytes *reply, double deadline) {
    size_t at = 0;
    double patience = qc_seconds_in(PATIENCE_VARIABLE, QUEUED_SECONDS);
    while (reply->length < MAX_REPLY_BYTES &&
           qc_is_ready(server, POLLIN, sooner(deadline, patience)) &&
           qc_read_some(server, reply) > 0) {
        for (frame next; next_frame(reply, &at, &next);) {
            if (next.kind == EXIT) return next.value <= UINT8_MAX;
            if (next.kind == TAKEN) patience = qc_seconds_in(PATIENCE_VARIABLE, TAKEN_SECONDS);
            else if (next.kind != WORKING && !has_text(next)) return false;
        }
    }
    return false;
}

/* A failed write ends as it does in `qc.cli.main`. */
static int play(const qc_bytes *reply) {
    size_t at = 0;
    frame next = {0};
    while (next_frame(reply, &at, &next) && next.kind != EXIT) {
        if (!has_text(next)) continue;
        const char *text = reply->data + at - next.value;
        if (next.kind == PAGED && qc_page(text, next.value)) continue;
        const int fd = next.kind == ERRORS ? STDERR_FILENO : STDOUT_FILENO;
        const int error = qc_write_all(fd, text, next.value);
        if (error == EPIPE) return 0;
        if (error) {
            fprintf(stderr, "qc: [Errno %d] %s\n", error, strerror(error));
            return QC_EXIT_ERROR;
        }
    }
    return (int)next.value;
}

int qc_exchange(int server, const qc_call *call, double deadline) {
    qc_bytes request = {0}, reply = {0};
    const bool is_served = build_request(&request, call, deadline) &&
                           qc_send(server, &request, sooner(deadline, QUEUED_SECONDS)) &&
                           receive(server, &reply, deadline);
    close(server);
    const int code = is_served ? play(&reply) : QC_NOT_SERVED;
    free(request.data);
    free(reply.data);
    return code;
}
