#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "client/client.h"

#define READ_BYTES 16384
#define MAX_SECONDS 3600

double qc_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

double qc_seconds_in(const char *variable, double usual) {
    const char *given = getenv(variable);
    const double seconds = given ? strtod(given, NULL) : 0;
    return seconds > 0 && seconds < MAX_SECONDS ? seconds : usual;
}

static bool reserve(qc_bytes *bytes, size_t more) {
    if (bytes->capacity - bytes->length >= more) return true;
    const size_t capacity = 2 * bytes->length + more + READ_BYTES;
    char *grown = realloc(bytes->data, capacity);
    if (!grown) return false;
    bytes->data = grown;
    bytes->capacity = capacity;
    return true;
}

bool qc_append(qc_bytes *bytes, const void *data, size_t length) {
    if (!length) return true;
    if (!reserve(bytes, length)) return false;
    memcpy(bytes->data + bytes->length, data, length);
    bytes->length += length;
    return true;
}

long qc_read_some(int fd, qc_bytes *bytes) {
    if (!reserve(bytes, READ_BYTES)) return -1;
    ssize_t count;
    do count = read(fd, bytes->data + bytes->length, bytes->capacity - bytes->length);
    while (count < 0 && errno == EINTR);
    if (count > 0) bytes->length += (size_t)count;
    return count;
}

int qc_write_all(int fd, const char *data, size_t length) {
    while (length) {
        const ssize_t count = write(fd, data, length);
        if (count >= 0) {
            data += count;
            length -= (size_t)count;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

bool qc_is_ready(int fd, short event, double until) {
    for (;;) {
        const double left = until - qc_now();
        const int wait = left > 0 ? (int)(left * 1000) + 1 : 0;
        const int count = poll(&(struct pollfd){fd, event, 0}, 1, wait);
        if (count > 0) return true;
        if (count < 0 ? errno != EINTR : !wait) return false;
    }
}

bool qc_send(int fd, const qc_bytes *bytes, double until) {
    for (size_t sent = 0; sent < bytes->length;) {
        const ssize_t count = write(fd, bytes->data + sent, bytes->length - sent);
        if (count >= 0) sent += (size_t)count;
        else if (errno != EAGAIN || !qc_is_ready(fd, POLLOUT, until)) return false;
    }
    return true;
}

void qc_on_signal(int number, void (*handler)(int)) {
    struct sigaction action = {0};
    action.sa_handler = handler;
    sigaction(number, &action, NULL);
}
