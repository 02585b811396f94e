#include "tree/walk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tree/stamp.h"

#define ENTRIES_PER_POLL 4096
#define MAX_NAME 1024
#define PATH_ROOM (QC_WALK_MAX_PATH + MAX_NAME + 2)
#define COARSE_TICK_NS 10000000
#define COARSE_SETTLE_NS 2000000000

typedef struct {
    qc_walk *walk;
    int error;
    size_t start_length;
    char path[PATH_ROOM];
    uint8_t lowered[QC_WALK_MAX_PATH + PATH_ROOM];
    uint8_t scratch[QC_WALK_MAX_PATH + PATH_ROOM];
    uint8_t composed[QC_WALK_MAX_PATH + PATH_ROOM];
} walker;

/* A folder's names. Each is stored after a byte for its kind; a folder's name ends in a slash. */
typedef struct {
    qc_column bytes;
    char **names;
    size_t count;
} listing;

static void append(walker *self, qc_column *column, const void *data, size_t length) {
    if (column->capacity - column->length < length) {
        size_t capacity = 2 * (column->length + length) + 512;
        uint8_t *grown = realloc(column->data, capacity);
        if (!grown) {
            self->error = ENOMEM;
            return;
        }
        column->data = grown, column->capacity = capacity;
    }
    memcpy(column->data + column->length, data, length);
    column->length += length;
}

/* A write within the tick of the last one would leave the stamp as it is. Where times are round,
 * the file system's tick may be as long as two seconds. */
static uint64_t settled_stamp(const qc_walk *walk, const struct stat *status) {
    int64_t changed = qc_nanoseconds(status->st_ctim);
    int64_t settled = walk->settled_ns - (changed % COARSE_TICK_NS ? 0 : COARSE_SETTLE_NS);
    return changed >= settled && changed < walk->future_ns ? QC_STAMP_UNSETTLED : qc_stamp(status);
}

static void emit(walker *self, size_t length, uint8_t kind, uint64_t stamp, off_t bytes) {
    qc_walk *walk = self->walk;
    uint32_t size = bytes < UINT32_MAX ? (uint32_t)bytes : UINT32_MAX;
    self->path[length] = 0;
    append(self, &walk->paths, self->path, length + 1);
    uint32_t end = (uint32_t)walk->paths.length;
    append(self, &walk->starts, &end, sizeof end);
    append(self, &walk->stamps, &stamp, sizeof stamp);
    append(self, &walk->sizes, &size, sizeof size);
    append(self, &walk->kinds, &kind, sizeof kind);
}

/* Running out of memory or descriptors must not be stored as "this file is unreadable". */
static void note_shortage(walker *self) {
    if (errno == ENOMEM || errno == EMFILE || errno == ENFILE) self->error = errno;
}

static uint8_t kind_of_entry(DIR *folder, const struct dirent *entry) {
    int type = entry->d_type;
    struct stat status;
    if (type == DT_UNKNOWN && !fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW))
        type = IFTODT(status.st_mode);
    return type == DT_REG ? QC_FILE : type == DT_DIR ? QC_FOLDER : type == DT_LNK ? QC_SYMLINK : QC_SPECIAL;
}

static int by_name(const void *one, const void *other) {
    return strcmp(*(char *const *)one, *(char *const *)other);
}

static void read_listing(walker *self, DIR *folder, listing *list) {
    qc_walk *walk = self->walk;
    for (struct dirent *entry; !self->error && (entry = readdir(folder));) {
        size_t length = strlen(entry->d_name);
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..") || length > MAX_NAME) continue;
        uint8_t kind = kind_of_entry(folder, entry);
        append(self, &list->bytes, &kind, 1);
        append(self, &list->bytes, entry->d_name, length);
        append(self, &list->bytes, kind == QC_FOLDER ? "/" : "", kind == QC_FOLDER ? 2 : 1);
        list->count++;
        if (!walk->entries_left--) self->error = E2BIG;
        if (walk->entries_left % ENTRIES_PER_POLL == 0 && walk->interrupted()) self->error = EINTR;
    }
    if (!self->error && !(list->names = malloc((list->count + 1) * sizeof *list->names))) self->error = ENOMEM;
    if (self->error) {
        list->count = 0;
        return;
    }
    char *at = (char *)list->bytes.data;
    for (size_t i = 0; i < list->count; i++, at += strlen(at + 1) + 2) list->names[i] = at + 1;
    qsort(list->names, list->count, sizeof *list->names, by_name);
}

static void lower(uint8_t *to, const uint8_t *from, size_t length) {
    for (size_t i = 0; i < length; i++) to[i] = (uint8_t)(from[i] - 'A') < 26 ? from[i] | 0x20 : from[i];
}

static const qc_pattern *match_form(walker *self, const qc_patterns *patterns, const uint8_t *path,
                                    size_t length, bool fold_case) {
    if (fold_case) lower(self->lowered, path, length);
    return qc_patterns_match(patterns, fold_case ? self->lowered : path, length);
}

/* Tries the path with its accents composed, as git does on macOS, and then as it is. */
static const qc_pattern *match(walker *self, const qc_patterns *patterns, const uint8_t *path,
                               size_t length, bool fold_case) {
    if (!patterns->count) return NULL;
    uint8_t bits = 0;
    for (size_t i = 0; i < length; i++) bits |= path[i];
    const qc_pattern *found = NULL;
    if (bits & 0x80 && !self->error) {
        size_t shorter = self->walk->compose(path, length, self->composed);
        if (!shorter) self->error = EINTR;
        else if (shorter < length) found = match_form(self, patterns, self->composed, shorter, fold_case);
    }
    return found ? found : match_form(self, patterns, path, length, fold_case);
}

static uint8_t table_kind(walker *self, const qc_table *table, const char *path, size_t length, bool fold_case) {
    const qc_pattern *found = match(self, &table->patterns, (const uint8_t *)path, length, fold_case);
    return found && !found->negated ? table->kinds[found->line] : 0;
}

/* The pattern that decides on the current path, from the innermost file that has one. */
static const qc_pattern *deciding(walker *self, const qc_ignore_file *file, size_t length, bool fold_case) {
    const qc_pattern *found = NULL;
    for (; file && !found; file = file->outer) {
        size_t rest = length - file->skip;
        memcpy(self->scratch, file->prefix, file->prefix_length);
        memcpy(self->scratch + file->prefix_length, self->path + file->skip, rest);
        found = match(self, &file->patterns, self->scratch, file->prefix_length + rest, fold_case);
    }
    return found;
}

/* Why the rules leave out the current path, or 0. */
static uint8_t skipped_kind(walker *self, size_t length, qc_ignores ignores) {
    const qc_walk *walk = self->walk;
    uint8_t kind = table_kind(self, &walk->forbidden, self->path, length, true);
    if (!kind) kind = table_kind(self, &walk->exclusions, self->path, length, true);
    if (kind) return kind == QC_KEPT ? 0 : kind;
    const qc_pattern *found = deciding(self, ignores.plain, length, false);
    if (found) return found->negated ? 0 : QC_EXCLUDED;
    found = deciding(self, ignores.git, length, walk->fold_case);
    return found && !found->negated ? QC_IGNORED : 0;
}

static bool is_ignore_file(const char *name) {
    return name[-1] == QC_FILE && (!strcmp(name, ".gitignore") || !strcmp(name, ".ignore"));
}

/* Returns the text that `patterns` point into, or NULL if the file cannot be read. */
static uint8_t *load_ignore_file(walker *self, int folder, const char *name, bool fold_case,
                                 qc_patterns *patterns) {
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0) {
        note_shortage(self);
        return NULL;
    }
    uint8_t *text = malloc(QC_WALK_MAX_IGNORE_BYTES);
    size_t length = 0;
    for (ssize_t count = 1; text && (count > 0 || (count < 0 && errno == EINTR));) {
        count = read(file, text + length, QC_WALK_MAX_IGNORE_BYTES - length);
        length += count > 0 ? (size_t)count : 0;
    }
    close(file);
    if (text && fold_case) lower(text, text, length);
    if (!text || !qc_patterns_parse(patterns, text, length)) self->error = ENOMEM;
    return text;
}

static void walk_folder(walker *self, int parent, const char *name, size_t length, int depth,
                        qc_ignores ignores);

static void walk_entry(walker *self, int folder, char *name, size_t folder_length, int depth,
                       qc_ignores ignores) {
    size_t length = folder_length + strlen(name);
    memcpy(self->path + folder_length, name, length - folder_length);
    uint8_t type = (uint8_t)name[-1], kind = skipped_kind(self, length, ignores);
    if (!kind) kind = type;
    if (kind <= QC_FOLDER && (length > QC_WALK_MAX_PATH || depth + (kind == QC_FOLDER) > QC_WALK_MAX_DEPTH))
        kind = QC_TOO_DEEP;

    struct stat status;
    if (kind == QC_FOLDER && self->walk->descend) {
        name[length - folder_length - 1] = 0; /* with its slash, O_NOFOLLOW would not hold */
        walk_folder(self, folder, name, length, depth + 1, ignores);
    } else if (kind != QC_FILE && !is_ignore_file(name)) {
        emit(self, length, kind, QC_STAMP_UNWATCHED, 0);
    } else if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW)) {
        emit(self, length, kind, QC_STAMP_MISSING, 0);
    } else {
        emit(self, length, kind, settled_stamp(self->walk, &status), status.st_size);
    }
}

static void walk_folder(walker *self, int parent, const char *name, size_t length, int depth,
                        qc_ignores ignores) {
    struct stat status;
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder) note_shortage(self);
    bool failed = folder ? fstat(descriptor, &status) : fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW);
    uint64_t stamp = failed ? QC_STAMP_MISSING : settled_stamp(self->walk, &status);
    if (!folder) {
        if (descriptor >= 0) close(descriptor);
        emit(self, length, QC_UNREADABLE, stamp, 0);
        return;
    }

    listing list = {0};
    read_listing(self, folder, &list);
    uint8_t marked = 0;
    for (size_t i = 0; i < list.count && !marked && length > self->start_length; i++)
        marked = table_kind(self, &self->walk->markers, list.names[i], strlen(list.names[i]), false);
    emit(self, length, marked ? marked : QC_FOLDER, stamp, 0);

    qc_ignore_file own[2] = {0};
    uint8_t *texts[2] = {0};
    for (size_t i = 0; i < list.count && !marked; i++) {
        if (!is_ignore_file(list.names[i])) continue;
        bool of_git = list.names[i][1] == 'g';
        if (texts[of_git]) continue; /* A folder that is being changed can give a name twice. */
        const qc_ignore_file **chain = of_git ? &ignores.git : &ignores.plain;
        own[of_git] = (qc_ignore_file){.prefix = (const uint8_t *)"", .skip = length, .outer = *chain};
        texts[of_git] = load_ignore_file(self, descriptor, list.names[i], of_git && self->walk->fold_case,
                                         &own[of_git].patterns);
        if (texts[of_git]) *chain = &own[of_git];
    }
    for (size_t i = 0; i < list.count && !marked && !self->error; i++)
        walk_entry(self, descriptor, list.names[i], length, depth, ignores);

    for (int i = 0; i < 2; i++) qc_patterns_free(&own[i].patterns), free(texts[i]);
    free(list.names);
    free(list.bytes.data);
    closedir(folder);
}

static bool fits(const qc_ignore_file *file, size_t start_length) {
    while (file && file->prefix_length <= QC_WALK_MAX_PATH && file->skip <= start_length) file = file->outer;
    return !file;
}

int qc_walk_run(qc_walk *walk, const char *start) {
    size_t length = strlen(start);
    walker self = {.walk = walk, .start_length = length};
    if (length > QC_WALK_MAX_PATH) return ENAMETOOLONG;
    if (!fits(walk->ignores.plain, length) || !fits(walk->ignores.git, length)) return EINVAL;

    int depth = 0;
    for (size_t i = 0; i < length; i++) depth += start[i] == '/';
    char name[QC_WALK_MAX_PATH + 1] = ".";
    if (length) memcpy(name, start, length - 1);
    memcpy(self.path, start, length);
    append(&self, &walk->starts, &(uint32_t){0}, sizeof(uint32_t));
    walk_folder(&self, walk->root_fd, name, length, depth, walk->ignores);
    return self.error;
}

void qc_walk_free(qc_walk *walk) {
    qc_column *columns[] = {&walk->paths, &walk->starts, &walk->stamps, &walk->sizes, &walk->kinds};
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
        free(columns[i]->data);
        *columns[i] = (qc_column){0};
    }
}
