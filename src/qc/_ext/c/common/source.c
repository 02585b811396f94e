/* Reads a working file, and decides whether it is fit to index. _ext/python/tree/source.py is its twin. */
#include "common/source.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

#include "common/sniff.h"

#define HEADER_BYTES 1024
#define HEADER_LINES 10
#define MINIFIED_MIN_BYTES 2048
#define MINIFIED_LINE_BYTES 500
#define MINIFIED_BYTES_PER_MARK 60
#define KEY_WINDOW_BYTES 256
#define KEY_LINE_BYTES 60

/* O_NOFOLLOW guards only the last name of a path, so go down one name at a time. */
static int open_stepwise(int root_fd, const char *path, int flags) {
    int folder = root_fd;
    for (;;) {
        char name[NAME_MAX * 4 + 1];
        size_t length = strcspn(path, "/");
        bool last = !path[length];
        int next = -1;
        errno = ENAMETOOLONG;
        if (length < sizeof name) {
            memcpy(name, path, length);
            name[length] = 0;
            next = openat(folder, name, last ? flags : O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        }
        int cause = errno;
        if (folder != root_fd) close(folder);
        errno = cause;
        if (last || next < 0) return next;
        folder = next;
        path += length + 1;
    }
}

static bool is_plain_relative(const char *path) {
    for (;;) {
        size_t length = strcspn(path, "/");
        if (!length || (length == 2 && !memcmp(path, "..", 2))) return false;
        if (!path[length]) return true;
        path += length + 1;
    }
}

static int open_beneath(int root_fd, const char *path) {
    const int flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    errno = EINVAL;
    if (!is_plain_relative(path)) return -1;
#ifdef __linux__
    /* One call where the kernel has openat2 (5.6). Older headers lack its number and flags. */
    enum { OPENAT2 = 437, NO_SYMLINKS = 0x04 };
    struct {
        uint64_t flags, mode, resolve;
    } how = {flags, 0, NO_SYMLINKS};
    int file = (int)syscall(OPENAT2, root_fd, path, &how, sizeof how);
    /* Container filters answer an unknown call with EPERM. */
    if (file >= 0 || (errno != ENOSYS && errno != EPERM && errno != ENAMETOOLONG)) return file;
#endif
    return open_stepwise(root_fd, path, flags);
}

/* Makes room for `length` bytes and the padding. What `source` held is lost. */
static bool reserve(qc_source *source, size_t length) {
    size_t needed = length + QC_SOURCE_PADDING;
    source->length = 0;
    if (needed <= source->capacity) return true;
    free(source->text);
    source->text = malloc(needed + needed / 2);
    source->capacity = source->text ? needed + needed / 2 : 0;
    return source->text != NULL;
}

static void end_at(qc_source *source, size_t length) {
    source->length = length;
    memset(source->text + length, 0, QC_SOURCE_PADDING);
}

qc_source_status qc_source_set(qc_source *source, const char *text, size_t length) {
    if (!reserve(source, length)) return QC_SOURCE_FAILED;
    memcpy(source->text, text, length);
    end_at(source, length);
    return QC_SOURCE_TEXT;
}

static qc_source_status read_bytes(int file, off_t limit, qc_source *source) {
    struct stat status;
    if (fstat(file, &status) || !S_ISREG(status.st_mode)) return QC_SOURCE_UNREADABLE;
    if (status.st_size > limit) return QC_SOURCE_TOO_LARGE;
    size_t size = (size_t)status.st_size;
    if (!reserve(source, size)) return QC_SOURCE_FAILED;
    while (source->length < size) {
        ssize_t count = read(file, source->text + source->length, size - source->length);
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) return QC_SOURCE_UNREADABLE;
        if (!count) break;
        source->length += (size_t)count;
    }
    end_at(source, source->length);
    return QC_SOURCE_TEXT;
}

/* Drops a BOM, and each "\r" that ends a line. Any other "\r" is text, as it is to grep and git. */
static void normalise(qc_source *source) {
    uint8_t *out = source->text, *end = source->text + source->length;
    uint8_t *from = memcmp(out, "\xEF\xBB\xBF", 3) ? out : out + 3;
    while (from < end) {
        uint8_t *run = memchr(from, '\r', (size_t)(end - from));
        uint8_t *after = run ? run + strspn((char *)run, "\r") : end;
        size_t kept = (size_t)((*after == '\n' ? run : after) - from);
        if (out != from) memmove(out, from, kept);
        out += kept, from = after;
    }
    end_at(source, (size_t)(out - source->text));
}

static bool starts_with(const char *text, const char *prefix) {
    return !strncmp(text, prefix, strlen(prefix));
}

/* Whether an opening comment says that the file is generated. Quoted words do not count. */
static bool has_generated_header(const qc_source *source) {
    char header[HEADER_BYTES + 1];
    size_t length = source->length < HEADER_BYTES ? source->length : HEADER_BYTES;
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = source->text[i];
        header[i] = (char)((uint8_t)(byte - 'A') < 26 ? byte | 0x20 : byte ? byte : ' ');
    }
    header[length] = 0;
    if (!strstr(header, "generated")) return false;

    bool generated = false, hands_off = false;
    char *rest = header;
    for (int number = 0; rest && number < HEADER_LINES; number++) {
        char *line = strsep(&rest, "\n");
        line += strspn(line, " \t");
        if (!strspn(line, "#/*;%") && !starts_with(line, "--") && !starts_with(line, "<!--")) continue;
        line += strspn(line, "#/*;%<!- \t");
        if (starts_with(line, "@generated") || starts_with(line, "auto-generated>") ||
            starts_with(line, "generated by cython"))
            return true;
        hands_off |= strstr(line, "do not edit") || strstr(line, "do not modify");
        line[strcspn(line, "\"'`")] = 0;
        generated |= strstr(line, "generated") && !strstr(line, "generated files");
    }
    return generated && hands_off;
}

static bool may_be_minified(const char *path) {
    static const char *const endings[] = {".js", ".mjs", ".cjs", ".css", ".json"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < sizeof endings / sizeof *endings; i++)
        if (!strcmp(ending, endings[i])) return true;
    return false;
}

/* Long lines on average, and full of code: a long string or table alone does not count. */
static bool is_minified(const qc_source *source) {
    size_t lines = 0, marks = 0;
    for (size_t i = 0; i < source->length; i++) {
        uint8_t byte = source->text[i];
        lines += byte == '\n';
        marks += (byte == ';') | (byte == '{') | (byte == '}');
    }
    return source->length >= MINIFIED_MIN_BYTES && source->length >= lines * MINIFIED_LINE_BYTES &&
           source->length <= marks * MINIFIED_BYTES_PER_MARK;
}

static bool has_base64_line(const uint8_t *text, size_t length) {
    size_t run = 0;
    for (size_t i = 0; i < length && run < KEY_LINE_BYTES; i++) {
        uint8_t byte = text[i];
        bool base64 = (uint8_t)((byte | 0x20) - 'a') < 26 || (uint8_t)(byte - '/') < 11 || byte == '+';
        run = base64 ? run + 1 : 0;
    }
    return run == KEY_LINE_BYTES;
}

/* A PEM header of a private key, with base64 after it. The search is for its rarest letter. */
static bool holds_private_key(const qc_source *source) {
    const uint8_t *end = source->text + source->length;
    for (const uint8_t *at = source->text; (at = memchr(at, 'V', (size_t)(end - at))); at++) {
        if (at - source->text < 3 || memcmp(at - 3, "PRIVATE KEY", 11)) continue;
        const uint8_t *after = at + 8;
        if (memcmp(after, "-----", 5) && memcmp(after, " BLOCK-----", 11)) continue;
        size_t left = (size_t)(end - after);
        if (has_base64_line(after, left < KEY_WINDOW_BYTES ? left : KEY_WINDOW_BYTES)) return true;
    }
    return false;
}

static qc_source_status read_text(const qc_reader *reader, const char *path, bool included, qc_source *source) {
    int file = open_beneath(reader->root_fd, path);
    /* Running out of memory or descriptors must not be stored as "this file is unreadable". */
    if (file < 0 && (errno == ENOMEM || errno == EMFILE || errno == ENFILE)) return QC_SOURCE_FAILED;
    if (file < 0) return QC_SOURCE_UNREADABLE;
    const char *ending = strrchr(path, '.');
    bool is_notebook = ending && !strcmp(ending, ".ipynb");
    qc_source_status status = read_bytes(file, is_notebook ? QC_NOTEBOOK_MAX_BYTES : QC_SOURCE_MAX_BYTES, source);
    close(file);
    if (status != QC_SOURCE_TEXT) return status;
    qc_content content = qc_sniff(source->text, source->length);
    if (content == QC_BINARY) return QC_SOURCE_BINARY;
    if (content != QC_UTF8 && (status = reader->convert(QC_TO_UTF8, source, reader->context))) return status;
    normalise(source);
    if (is_notebook && (status = reader->convert(QC_TO_CELLS, source, reader->context))) return status;
    if (is_notebook && source->length > QC_SOURCE_MAX_BYTES) return QC_SOURCE_TOO_LARGE;
    if (holds_private_key(source)) return QC_SOURCE_SECRET;
    if (included) return QC_SOURCE_TEXT;
    if (has_generated_header(source) || (may_be_minified(path) && is_minified(source)))
        return QC_SOURCE_GENERATED;
    return QC_SOURCE_TEXT;
}

qc_source_status qc_source_read(const qc_reader *reader, const char *path, bool included, qc_source *source) {
    source->length = 0;
    qc_source_status status = read_text(reader, path, included, source);
    if (status != QC_SOURCE_TEXT) source->length = 0;
    return status;
}

void qc_source_free(qc_source *source) {
    free(source->text);
    *source = (qc_source){0};
}
