/* Lists a folder and all below it, in path order: what each name is, and its stamp.
 * _ext/python/tree/walker.py states the same rules in short. */
#ifndef QC_WALK_H
#define QC_WALK_H

#include "tree/patterns.h"

#define QC_WALK_MAX_DEPTH 64
#define QC_WALK_MAX_PATH 1000
#define QC_WALK_MAX_IGNORE_BYTES (1 << 20)

/* The kinds that the walk itself gives; the tables bring more. See base/formats/tree.py. */
enum { QC_FILE, QC_FOLDER, QC_IGNORED, QC_SYMLINK, QC_SPECIAL, QC_UNREADABLE, QC_TOO_DEEP, QC_EXCLUDED };
/* In a table: the path is listed, whatever the ignore files say. */
#define QC_KEPT 255

/* Patterns, and for each of their lines the kind of what it matches. */
typedef struct {
    qc_patterns patterns;
    const uint8_t *kinds;
} qc_table;

/* One ignore file. It sees a path as `prefix` and then all but the path's first `skip` bytes. */
typedef struct qc_ignore_file {
    qc_patterns patterns;
    const uint8_t *prefix;
    size_t prefix_length, skip;
    const struct qc_ignore_file *outer;
} qc_ignore_file;

/* The innermost ignore file of each name. Any `.ignore` outranks every file of git's. */
typedef struct {
    const qc_ignore_file *plain, *git;
} qc_ignores;

typedef struct {
    uint8_t *data;
    size_t length, capacity;
} qc_column;

typedef struct {
    int root_fd;
    qc_table forbidden, exclusions; /* matched in this order, against lower-cased paths */
    qc_table markers; /* names that give their kind to the folder that holds them, below the start */
    qc_ignores ignores;
    bool fold_case; /* git's patterns, given in lower case, see lower-cased paths */
    bool descend; /* if not, subfolders are given as QC_FOLDER with no stamp */
    int64_t settled_ns; /* a ctime from here to `future_ns` makes a stamp QC_STAMP_UNSETTLED */
    int64_t future_ns;
    size_t entries_left;
    bool (*interrupted)(void);
    /* Writes a path in NFC, if that is shorter. Returns the new length, or 0 if it was interrupted. */
    size_t (*compose)(const uint8_t *path, size_t length, uint8_t *out);

    qc_column paths, starts, stamps, sizes, kinds; /* the result; start them zeroed */
} qc_walk;

/* `start` is "" or a folder's path with its slash. Returns 0 or an errno: E2BIG if `entries_left`
 * ran out, EINTR if `interrupted` said so. */
int qc_walk_run(qc_walk *walk, const char *start);

void qc_walk_free(qc_walk *walk);

#endif
