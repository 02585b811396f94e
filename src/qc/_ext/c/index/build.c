/* Each shard is a run of neighbouring files. The calling thread starts with all of them, and a
 * thread that has nothing to do takes the later half of the longest run that is left. */
#include "index/build.h"

#include <pthread.h>

#include "common/parallel.h"

/* A new shard has to learn the common words again, so a short run is not worth taking. */
#define FEWEST_FILES_TAKEN 48
#define BYTES_PER_POLL (4 << 20)
#define BYTES_PER_FILE_OPENED 1024

typedef struct {
    size_t first, next, end;
    qc_shard *shard;
} run;

typedef struct {
    qc_build *build;
    pthread_mutex_t lock; /* guards the rest */
    run runs[QC_MAX_SHARDS];
    size_t run_count;
    bool failed;
} crew;

static run *split_longest(crew *c)
{
    pthread_mutex_lock(&c->lock);
    run *longest = c->runs, *taken = NULL;
    for (run *each = c->runs; each < c->runs + c->run_count; each++)
        if (each->end - each->next > longest->end - longest->next)
            longest = each;
    size_t half = (longest->end - longest->next) / 2;
    if (half >= FEWEST_FILES_TAKEN && c->run_count < QC_MAX_SHARDS && !c->failed) {
        taken = &c->runs[c->run_count++];
        longest->end -= half;
        *taken = (run){longest->end, longest->end, longest->end + half, NULL};
    }
    pthread_mutex_unlock(&c->lock);
    return taken;
}

/* Records whether this thread has failed, and takes its next file.
 * False when the run is done, or any thread has failed. */
static bool take_file(crew *c, run *own, bool failed, size_t *number)
{
    pthread_mutex_lock(&c->lock);
    c->failed |= failed;
    bool more = !c->failed && own->next < own->end;
    *number = own->next, own->next += more;
    pthread_mutex_unlock(&c->lock);
    return more;
}

static bool add_file(qc_build *build, size_t number, qc_shard *shard, qc_source *source)
{
    qc_source_status status =
        qc_source_read(&build->reader, build->paths[number], build->included[number], source);
    build->statuses[number] = (uint8_t)status;
    if (status != QC_SOURCE_TEXT)
        return status != QC_SOURCE_FAILED;
    return qc_shard_add(shard, build->paths[number], build->kinds[number], build->syntaxes[number],
                        source->text, source->length);
}

static void work(crew *c, run *own, bool (*interrupted)(void))
{
    qc_source source = {0};
    for (size_t number, unpolled = 0; own; own = split_longest(c)) {
        bool failed = !(own->shard = qc_shard_new());
        while (take_file(c, own, failed, &number)) {
            failed = !add_file(c->build, number, own->shard, &source);
            unpolled += BYTES_PER_FILE_OPENED + source.length;
            if (interrupted && unpolled >= BYTES_PER_POLL)
                failed |= interrupted(), unpolled = 0;
        }
        take_file(c, own, failed || !qc_shard_finish(own->shard), &number);
    }
    qc_source_free(&source);
}

static void *help(void *c)
{
    work(c, split_longest(c), NULL);
    return NULL;
}

static size_t start_helpers(crew *c, pthread_t *helpers)
{
    size_t threads = qc_fewer((size_t)c->build->threads, QC_BUILD_MAX_THREADS);
    size_t worthwhile = c->build->count / (2 * FEWEST_FILES_TAKEN);
    return qc_start_threads(helpers, qc_fewer(threads ? threads - 1 : 0, worthwhile), help, c);
}

static int by_first_file(const void *one, const void *other)
{
    size_t first = ((const run *)one)->first, other_first = ((const run *)other)->first;
    return (first > other_first) - (first < other_first);
}

size_t qc_build_run(qc_build *build)
{
    crew c = {build, PTHREAD_MUTEX_INITIALIZER, {{.end = build->count}}, 1, false};
    pthread_t helpers[QC_BUILD_MAX_THREADS];
    size_t helper_count = start_helpers(&c, helpers);
    work(&c, c.runs, build->interrupted);
    while (helper_count)
        pthread_join(helpers[--helper_count], NULL);
    pthread_mutex_destroy(&c.lock);
    qsort(c.runs, c.run_count, sizeof *c.runs, by_first_file);
    for (size_t i = 0; i < c.run_count; i++)
        build->join.shards[build->join.shard_count++] = c.runs[i].shard;
    return c.failed ? 0 : qc_join_plan(&build->join);
}

void qc_build_free(qc_build *build)
{
    for (size_t i = 0; i < build->join.shard_count; i++)
        qc_shard_free(build->join.shards[i]);
    qc_join_free(&build->join);
}
