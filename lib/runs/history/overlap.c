#include "runs/history/internal.h"

/* A log may mention a recompile just before the trace records its start. */
enum { SLACK_MICROSECONDS = 500000 };

/* One process in one input. Process ids repeat in containers, so the time must fit too. */
struct writer {
    const struct doc *doc;
    struct origin origin;
    uint64_t from, to;
    uint32_t trace; /* the writer that is the same process in a trace, or NONE */
};

struct overlap {
    struct intern writer_keys;
    VEC(struct writer) writers;
    struct index_map unpaired;
    struct arena arena;
};

static void add_record(struct overlap *overlap, const struct doc *doc, const struct origin *origin,
                       uint64_t time)
{
    if (origin->compile_id.len == 0)
        return;
    const uintptr_t key[] = {(uintptr_t)doc->name, origin->process};
    const uint32_t id = intern_copy(&overlap->writer_keys, BYTES_OF(key));
    if (id == overlap->writers.len)
        VEC_PUSH(&overlap->arena, overlap->writers,
                 (struct writer){doc, *origin, UINT64_MAX, 0, doc->is_trace ? id : NONE});
    struct writer *writer = &overlap->writers.at[id];
    if (time > 0 && time < writer->from)
        writer->from = time;
    if (time > writer->to)
        writer->to = time;
}

static bool is_same_process(const struct writer *log, const struct writer *trace)
{
    const struct origin *a = &log->origin, *b = &trace->origin;
    return a->process != 0 && a->process == b->process &&
           (a->rank == b->rank || a->rank == NONE || b->rank == NONE) &&
           log->from <= trace->to + SLACK_MICROSECONDS &&
           trace->from <= log->to + SLACK_MICROSECONDS;
}

static void find_writers(struct overlap *overlap, struct run *run)
{
    for (size_t i = 0; i < run->files.count; i++) {
        const struct doc *doc = &run->files.docs[i];
        run->is_traced[i] = true;
        for (size_t j = 0; j < doc->items.len; j++)
            add_record(overlap, doc, &doc->items.at[j].origin, doc->items.at[j].time);
        for (size_t j = 0; j < doc->events.len; j++)
            add_record(overlap, doc, &doc->events.at[j]->origin, doc->events.at[j]->time);
    }
    for (size_t i = 0; i < overlap->writers.len; i++) {
        struct writer *log = &overlap->writers.at[i];
        for (uint32_t j = 0; log->trace == NONE && j < overlap->writers.len; j++)
            if (overlap->writers.at[j].doc->is_trace &&
                is_same_process(log, &overlap->writers.at[j]))
                log->trace = j;
        run->is_traced[log->doc - run->files.docs] &= log->trace != NONE;
    }
}

/* A compile, an entry or a recompile. */
struct record {
    const char *file;
    const struct origin *origin;
    bool failed;
};

typedef struct record record_getter(const struct run *run, uint32_t index);

static struct record compile_record(const struct run *run, uint32_t index)
{
    const struct frame_compile *compile = &run->compiles.all.at[index];
    return (struct record){compile->file, &compile->origin, compile_failed(compile)};
}

static struct record entry_record(const struct run *run, uint32_t index)
{
    const struct guard_set *set = run->history.entries.at[index].set;
    return (struct record){set->file, &set->origin};
}

static struct record recompile_record(const struct run *run, uint32_t index)
{
    const struct recompile *recompile = &run->history.recompiles.at[index];
    return (struct record){recompile->file, &recompile->origin};
}

/* The count of the unpaired records that are like this one; NULL unless it is of a traced process
 * and of the wanted kind of input. A log may not say which compile failed, so failures are alike.
 */
static uint32_t *unpaired_like(struct overlap *overlap, struct record record, bool in_trace)
{
    const uintptr_t process[] = {(uintptr_t)record.file, record.origin->process};
    const uint32_t id = intern_find(&overlap->writer_keys, BYTES_OF(process));
    const struct writer *writer = id == NONE ? NULL : &overlap->writers.at[id];
    if (!writer || writer->trace == NONE || writer->doc->is_trace != in_trace)
        return NULL;
    const struct slice name = record.failed ? SLICE("failed") : record.origin->compile_id;
    return map_slot(&overlap->unpaired,
                    arena_printf(&overlap->arena, "%u %.*s", writer->trace, SLICE_ARGS(name)), 0);
}

static void count_kept(struct overlap *overlap, struct record record, bool in_trace)
{
    uint32_t *count = unpaired_like(overlap, record, in_trace);
    if (count)
        ++*count;
}

/* Ids repeat after a reset, so each record that is kept stands for one other only. */
static void remove_pairs(struct overlap *overlap, const struct run *run, index_vec *selected,
                         record_getter *get, bool keeps_trace)
{
    overlap->unpaired = (struct index_map){.keys.arena = &overlap->arena};
    for (size_t i = 0; i < selected->len; i++) {
        const struct record record = get(run, selected->at[i]);
        count_kept(overlap, record, keeps_trace);
        if (record.failed)
            count_kept(overlap, (struct record){record.file, record.origin}, keeps_trace);
    }
    size_t kept = 0;
    for (size_t i = 0; i < selected->len; i++) {
        uint32_t *count = unpaired_like(overlap, get(run, selected->at[i]), !keeps_trace);
        if (count && *count > 0)
            --*count;
        else
            selected->at[kept++] = selected->at[i];
    }
    selected->len = kept;
}

/* The traces of early releases do not, and then the log says more. */
static bool traces_give_reasons(const struct run *run)
{
    for (const struct doc *doc = run->files.docs; doc < run->files.docs + run->files.count; doc++)
        for (size_t i = 0; doc->is_trace && i < doc->items.len; i++)
            if (doc->items.at[i].report)
                return true;
    return false;
}

void overlap_remove(struct run *run)
{
    run->is_traced = ARENA_NEW(&run->arena, bool, run->files.count);
    for (size_t i = 0; i < run->files.count; i++)
        run->is_traced[i] = run->files.docs[i].is_trace;
    if (!run->has_log || !run->has_trace)
        return;
    struct overlap overlap = {.writer_keys.arena = &overlap.arena};
    find_writers(&overlap, run);
    remove_pairs(&overlap, run, &run->selected_compiles, compile_record, true);
    remove_pairs(&overlap, run, &run->entries, entry_record, true);
    remove_pairs(&overlap, run, &run->recompiles, recompile_record, traces_give_reasons(run));
    arena_free(&overlap.arena);
}
