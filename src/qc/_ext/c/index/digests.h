/* Hashes files' text, so that a new worktree can reuse the index of another for identical files. */
#ifndef QC_DIGESTS_H
#define QC_DIGESTS_H

#include "common/source.h"

/* At least 32 zero bytes must follow the text. Its twin is `text_digest` in base/formats/segment.py. */
uint64_t qc_text_digest(const uint8_t *text, size_t length);

typedef struct {
    qc_reader reader;
    size_t count;
    const char **paths;
    const uint8_t *included; /* whether each file is wanted even if it is generated */
    uint8_t *statuses;       /* receives each file's qc_source_status */
    uint64_t *digests;       /* receives the digest of each file that is text */
} qc_digest_job;

/* Reads the files, on several threads. */
void qc_digest_files(qc_digest_job *job);

#endif
