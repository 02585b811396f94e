#include "index/digests.h"

#include <string.h>

#include "common/parallel.h"

#define FILES_PER_PART 256
#define LANES 4

static inline uint64_t mixed(uint64_t value)
{
    value *= 0x9E3779B97F4A7C15u;
    return value ^ value >> 32;
}

uint64_t qc_text_digest(const uint8_t *text, size_t length)
{
    uint64_t digest = mixed(length), lanes[LANES] = {0}, word;
    for (size_t at = 0; at < length; at += sizeof lanes) {
        for (size_t i = 0; i < LANES; i++) {
            memcpy(&word, text + at + i * sizeof word, sizeof word);
            lanes[i] = mixed(lanes[i] ^ mixed(word));
        }
    }
    for (size_t i = 0; i < LANES; i++)
        digest = mixed(digest ^ mixed(lanes[i]));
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
