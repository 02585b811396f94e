/* A stamp is a digest of a file's size, mtime, ctime, inode and mode: it changes when they do. */
#ifndef QC_STAMP_H
#define QC_STAMP_H

#include <stdint.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

/* No digest takes these values. */
enum { QC_STAMP_UNWATCHED, QC_STAMP_UNSETTLED, QC_STAMP_MISSING };

static inline int64_t qc_nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000u + (uint64_t)time.tv_nsec);
}

static inline uint64_t qc_stamp(const struct stat *status) {
    const uint64_t fields[] = {(uint64_t)status->st_size, (uint64_t)qc_nanoseconds(status->st_mtim),
                               (uint64_t)qc_nanoseconds(status->st_ctim), status->st_ino,
                               status->st_mode};
    uint64_t digest = 0;
    for (int i = 0; i < 5; i++) {
        digest = (digest ^ fields[i]) * 0x9E3779B97F4A7C15u;
        digest ^= digest >> 32;
    }
    return digest > QC_STAMP_MISSING ? digest : ~digest;
}

#endif
