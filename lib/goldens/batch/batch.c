#include "goldens/batch/batch.h"

#include "base/core/thread.h"
#include "compare/rules/rules.h"
#include "read/item/address.h"

#include <unistd.h>
#include <zlib.h>

enum { MAX_JOBS = 256 };

bool shard_parse(const char *text, struct shard *shard)
{
    struct slice index, count;
    return slice_cut(slice_of(text), "/", &index, &count) && slice_to_u32(index, &shard->index) &&
           slice_to_u32(count, &shard->count) && shard->index >= 1 && shard->index <= shard->count;
}

bool batch_takes(const struct batch *batch, struct slice name)
{
    if (batch->shard.count == 0)
        return true;
    /* CRC-32 is the same on every machine; the product spreads names that differ in one digit. */
    const uint32_t hash = (uint32_t)crc32_z(0, (const Bytef *)name.ptr, name.len) * 0x9e3779b1U;
    return (uint64_t)hash * batch->shard.count >> 32 == batch->shard.index - 1;
}

struct golden *batch_add(struct batch *batch, struct golden golden)
{
    VEC_PUSH(&batch->arena, batch->goldens, golden);
    return &VEC_LAST(batch->goldens);
}

bool batch_read_python(struct batch *batch, const char *path, const char *name,
                       const struct pyfile **file, struct error *err)
{
    struct source source;
    struct pyfile *parsed = ARENA_NEW(&batch->arena, struct pyfile, 1);
    bool read = source_open(&source, path, err);
    if (read) {
        source.name = name;
        source.text = arena_copy(&batch->arena, source.text);
        read = pyfile_read(parsed, &batch->arena, &source, err);
    }
    source_close(&source);
    *file = parsed;
    return read;
}

/* address = file ":" line [ ":" column ] */
static bool split_address(const char *address, struct slice *file, struct place *place)
{
    *file = slice_of(address);
    *place = (struct place){0};
    if (!slice_eat_line_number(file, &place->line))
        return false;
    const uint32_t last = place->line;
    if (slice_eat_line_number(file, &place->line))
        place->column = last;
    return slice_ends(*file, ".py");
}

bool address_is_inline(const char *address)
{
    struct slice file;
    struct place place;
    return split_address(address, &file, &place) && access(address, F_OK) != 0;
}

bool address_is_unused(const char *address)
{
    return strcmp(address, "-") != 0 && !address_is_inline(address) &&
           !address_names_item(address) && access(address, F_OK) != 0;
}

bool batch_add_pair(struct batch *batch, const char *address, const char *actual, struct error *err)
{
    struct golden golden = golden_in_file(address, &batch->options);
    struct slice name;
    struct place place;
    if (split_address(address, &name, &place) && address_is_inline(address)) {
        const char *path = arena_copy(&batch->arena, name).ptr;
        const struct pyfile *file = NULL;
        const struct site *site = NULL;
        if (!batch_read_python(batch, path, path, &file, err) ||
            !pyfile_find(file, place.line, place.column, &site, err))
            return false;
        golden = golden_inline(path, file, site, &batch->options);
        golden.in_doubt = place.column == 0 && pyfile_is_ambiguous_at(file, site);
    }
    golden.texts[ACTUAL].name = actual;
    batch->title = address;
    batch_add(batch, golden);
    return true;
}

struct queue {
    struct batch *batch;
    atomic_size_t next;
    pthread_mutex_t lock; /* for the counts and the progress callback */
    size_t done, failed;
};

struct worker {
    struct queue *queue;
    struct arena arena;
    pthread_t thread;
};

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct queue *queue = worker->queue;
    const struct judging *judging = &queue->batch->judging;
    struct batch *batch = queue->batch;
    for (size_t i = 0; !*judging->stop && (i = queue->next++) < batch->goldens.len;) {
        struct golden *golden = &batch->goldens.at[i];
        /* A variant needs its actual again if the golden that it shares is rewritten. */
        golden_judge(golden, &worker->arena, batch->kind == BATCH_PAIR || golden->own_path,
                     judging);
        if (!judging->progress)
            continue;
        pthread_mutex_lock(&queue->lock);
        queue->failed += golden_fails(golden);
        judging->progress(judging->context, ++queue->done, queue->failed, batch->goldens.len);
        pthread_mutex_unlock(&queue->lock);
    }
    return NULL;
}

void batch_judge(struct batch *batch)
{
    const size_t jobs = smaller(smaller(batch->judging.jobs, MAX_JOBS), batch->goldens.len);
    struct queue queue = {batch, .lock = PTHREAD_MUTEX_INITIALIZER};
    struct worker *workers = ARENA_NEW(&batch->arena, struct worker, jobs + 1);
    /* This thread is the first worker, so the run also ends if no other can start. */
    size_t started = 1;
    for (; started < jobs; started++) {
        workers[started].queue = &queue;
        if (!thread_start(&workers[started].thread, THREAD_LASTING, work, &workers[started]))
            break;
    }
    workers[0].queue = &queue;
    work(&workers[0]);
    for (size_t i = 0; i < started; i++) {
        if (i > 0)
            pthread_join(workers[i].thread, NULL);
        arena_absorb(&batch->arena, &workers[i].arena);
    }
}

/* In a log or between two versions, an unknown golden is a finding. Elsewhere it is bad input. */
bool batch_has_trouble_with(const struct batch *batch, const struct golden *golden)
{
    if (batch->kind == BATCH_LOG && !golden->path)
        return false;
    return golden->outcome == OUTCOME_REFUSED ||
           (golden->verdict == VERDICT_UNKNOWN && golden_fails(golden) &&
            batch->kind != BATCH_LOG && batch->kind != BATCH_VERSIONS);
}

void batch_free(struct batch *batch)
{
    for (size_t i = 0; i < batch->rules.len; i++)
        rules_free(batch->rules.at[i]);
    arena_free(&batch->arena);
}
