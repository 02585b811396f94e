#include "index/digests.h"

#include "common/parallel.h"
#include "index/vocabulary.h"

#define FILES_PER_PART 256

uint64_t qc_text_digest(const uint8_t *text, size_t length)
{
    uint64_t digest = qc_mix(length), chunk;
    for (size_t at = 0; at < length; at += sizeof chunk) {
        memcpy(&chunk, text + at, sizeof chunk);
        digest = qc_mix(digest ^ qc_mix(chunk));
    }
    return digest;
}

static void digest_part(void *shared, size_t part)
{
    const qc_digest_job *job = shared;
    qc_source source = {0};
    for (size_t i = part * FILES_PER_PART; i < qc_fewer(job->count, (part + 1) * FILES_PER_PART); i++) {
        job->statuses[i] = (uint8_t)qc_source_read(&job->reader, job->paths[i], job->included[i], &source);
        job->digests[i] = qc_text_digest(source.text, source.length);
    }
    qc_source_free(&source);
}

void qc_digest_files(qc_digest_job *job)
{
    qc_in_parallel(digest_part, job, (job->count + FILES_PER_PART - 1) / FILES_PER_PART);
}
