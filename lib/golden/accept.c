#include "golden/accept.h"

#include "golden/write.h"

bool batch_may_accept(const struct batch *batch, const struct golden *golden)
{
    return !golden->xfail && (golden_has_diff(golden) || golden->verdict == VERDICT_MISSING ||
                              (golden->verdict == VERDICT_EQUAL && batch->kind == BATCH_LOG));
}

void batch_choose(struct batch *batch, bool only_equal)
{
    for (size_t i = 0; i < batch->goldens.len; i++) {
        struct golden *golden = &batch->goldens.at[i];
        /* A variant that passes now may need a golden of its own once the shared one changes. */
        const bool shares = golden->own_path && !golden->xfail && golden_is_equal(golden);
        if ((batch_may_accept(batch, golden) || shares) && (!only_equal || golden_is_equal(golden)))
            golden->outcome = OUTCOME_CHOSEN;
    }
}

static void refuse(struct batch *batch, struct golden *golden, const struct error *err)
{
    golden->outcome = OUTCOME_REFUSED;
    golden->reason = arena_copy(&batch->arena, slice_of(err->text)).ptr;
}

/* What a program leaves when it dies before or while it prints. An inline golden may become empty
 * or plain, as under expecttest: its actual is a value that a running test computed. */
static const char *damage(const struct golden *golden, const struct source sources[SIDES],
                          const struct doc docs[SIDES])
{
    const bool is_new = golden->verdict == VERDICT_MISSING;
    if (!golden->site && docs[ACTUAL].items.len == 0 && (is_new || docs[EXPECTED].items.len > 0))
        return sources[ACTUAL].text.len == 0 ? "is empty" : "is blank";
    if (!golden->site && doc_has_items(&docs[EXPECTED]) && !doc_has_items(&docs[ACTUAL]))
        return "holds no graph or guards, though the golden does";
    if (doc_is_cut_off(&docs[ACTUAL]) && !doc_is_cut_off(&docs[EXPECTED]))
        return "holds a graph that is cut off";
    return NULL;
}

static bool looks_whole(const struct golden *golden, struct error *err)
{
    struct source sources[SIDES] = {0};
    struct doc docs[SIDES] = {0};
    bool whole = true;
    for (int side = golden->verdict == VERDICT_MISSING; whole && side < SIDES; side++)
        whole = golden_source(golden, side, &sources[side], err) &&
                doc_read(&docs[side], &sources[side], err);
    const char *problem = whole ? damage(golden, sources, docs) : NULL;
    if (problem)
        whole = error_set(err, place_at(golden->texts[EXPECTED].name, golden->line),
                          "not accepted, since %s %s; --force accepts it",
                          golden->texts[ACTUAL].name, problem);
    for (int side = 0; side < SIDES; side++) {
        doc_free(&docs[side]);
        source_close(&sources[side]);
    }
    return whole;
}

/* Refuses a chosen golden whose actual looks broken. Returns whether it is still chosen. */
static bool vet(struct batch *batch, struct golden *golden, bool force)
{
    struct error err;
    if (golden->outcome == OUTCOME_CHOSEN && !force && batch->kind != BATCH_LOG &&
        !looks_whole(golden, &err))
        refuse(batch, golden, &err);
    return golden->outcome == OUTCOME_CHOSEN;
}

static void accept_literals(struct batch *batch, struct golden **group, size_t count, bool force)
{
    size_t chosen = 0;
    struct error err;
    for (size_t i = 0; i < count; i++) {
        if (!vet(batch, group[i], force))
            continue;
        if (literal_can_take(group[i], &err))
            group[chosen++] = group[i];
        else
            refuse(batch, group[i], &err);
    }
    const bool written = chosen == 0 || write_literals(group, chosen, &err);
    for (size_t i = 0; i < chosen; i++) {
        if (written)
            group[i]->outcome = OUTCOME_WRITTEN;
        else
            refuse(batch, group[i], &err);
    }
}

static void accept_file(struct batch *batch, struct golden *golden, bool force)
{
    struct error err;
    if (vet(batch, golden, force) && !write_golden_file(golden, force, &err))
        refuse(batch, golden, &err);
}

/* Compares a variant with the shared golden as it is now; if they differ, it gets its own. */
static void accept_variant(struct batch *batch, struct golden *golden, bool shared_changed,
                           bool force)
{
    static const atomic_int never;
    if (shared_changed && golden->texts[ACTUAL].state != TEXT_UNREAD) {
        golden->verdict = VERDICT_PENDING;
        golden->reason = NULL;
        golden->texts[EXPECTED].state = TEXT_UNREAD;
        /* Its vector of fired rules belongs to a worker's arena. */
        memset(&golden->fired, 0, sizeof golden->fired);
        golden_judge(golden, &batch->arena, true, &never);
    }
    if (!golden_has_diff(golden))
        golden->outcome = OUTCOME_NONE;
    accept_file(batch, golden, force);
}

/* Several cases may name one golden. Writing it for one must not break another. */
static const struct golden *find_rival(struct golden **group, size_t count,
                                       const struct golden *writer)
{
    for (size_t i = 0; i < count; i++) {
        const struct golden *other = group[i];
        if (other->own_path || other->xfail)
            continue;
        if (golden_is_equal(other) ||
            (other->texts[ACTUAL].state != TEXT_UNREAD &&
             !slice_equal(other->texts[ACTUAL].bytes, writer->texts[ACTUAL].bytes)))
            return other;
    }
    return NULL;
}

static void accept_shared_file(struct batch *batch, struct golden **group, size_t count, bool force)
{
    struct golden *writer = NULL;
    for (size_t i = 0; i < count; i++) {
        struct golden *golden = group[i];
        if (golden->own_path || golden->outcome != OUTCOME_CHOSEN)
            continue;
        if (writer) {
            golden->outcome = writer->outcome;
            golden->reason = writer->reason;
            continue;
        }
        writer = golden;
        const struct golden *rival = find_rival(group, count, writer);
        struct error err;
        if (rival) {
            error_set(&err, place_at(writer->path, 0),
                      "not accepted: two different actuals for one golden, %s and %s",
                      writer->texts[ACTUAL].name, rival->texts[ACTUAL].name);
            refuse(batch, writer, &err);
        }
        accept_file(batch, writer, force);
    }
    for (size_t i = 0; i < count; i++)
        if (group[i]->own_path)
            accept_variant(batch, group[i], writer && writer->outcome == OUTCOME_WRITTEN, force);
}

static int by_path(const void *a, const void *b)
{
    const struct golden *x = *(struct golden *const *)a, *y = *(struct golden *const *)b;
    const int order = strcmp(x->path, y->path);
    return order ? order : (x > y) - (x < y);
}

void batch_accept(struct batch *batch, bool force)
{
    VEC(struct golden *) all = {0};
    for (size_t i = 0; i < batch->goldens.len; i++)
        if (batch->goldens.at[i].path)
            VEC_PUSH(&batch->arena, all, &batch->goldens.at[i]);
    sort_array(all.at, all.len, sizeof *all.at, by_path);
    for (size_t first = 0, end = 0; first < all.len; first = end) {
        while (end < all.len && strcmp(all.at[end]->path, all.at[first]->path) == 0)
            end++;
        if (all.at[first]->site)
            accept_literals(batch, all.at + first, end - first, force);
        else
            accept_shared_file(batch, all.at + first, end - first, force);
    }
    batch_link_edits(batch);
}
