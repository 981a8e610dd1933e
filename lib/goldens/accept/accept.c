#include "goldens/accept/accept.h"

#include "base/core/replace.h"
#include "goldens/accept/internal.h"

#define SPLIT "its other hard links keep the old text"

bool batch_may_accept(const struct batch *batch, const struct golden *golden,
                      enum accept_scope scope)
{
    if (golden->xfail)
        return false;
    if (golden->verdict == VERDICT_EQUAL && batch->kind == BATCH_LOG)
        return true;
    if (scope == ACCEPT_HARMLESS)
        return golden->is_proved;
    return scope == ACCEPT_ALL && (golden_has_diff(golden) || golden->verdict == VERDICT_MISSING);
}

void batch_choose_passing_variants(struct batch *batch)
{
    VEC_EACH (struct golden, golden, batch->goldens)
        if (golden->own_path && !golden->xfail && golden_is_equal(golden))
            golden->outcome = OUTCOME_CHOSEN;
}

void batch_choose(struct batch *batch, enum accept_scope scope)
{
    batch_choose_passing_variants(batch);
    VEC_EACH (struct golden, golden, batch->goldens)
        if (batch_may_accept(batch, golden, scope))
            golden->outcome = OUTCOME_CHOSEN;
}

const struct golden *batch_exclude_logs(struct batch *batch)
{
    const struct golden *first = NULL;
    VEC_EACH (struct golden, golden, batch->goldens) {
        /* Two runs of traces are one golden without a path. */
        if (batch->kind == BATCH_FOLDERS && !golden->path)
            golden->outcome = OUTCOME_NONE;
        if (golden->outcome != OUTCOME_CHOSEN || golden->site || !golden->path)
            continue;
        /* A new golden is a copy of the actual, unless items were selected from that. */
        const bool is_log =
            golden->verdict == VERDICT_MISSING
                ? !selection_narrows(&golden->options.selection) && golden_is_log(golden, ACTUAL)
                : golden_is_log(golden, EXPECTED);
        if (is_log) {
            golden->outcome = OUTCOME_NONE;
            first = first || golden_is_equal(golden) ? first : golden;
        }
    }
    return first;
}

static void refuse(struct batch *batch, struct golden *golden, const struct error *err)
{
    golden->outcome = OUTCOME_REFUSED;
    golden->reason = arena_copy(&batch->arena, slice_of(err->text)).ptr;
}

/* It is held by a variable, or known only from a log. */
static void refuse_without_path(struct batch *batch, struct golden *golden)
{
    struct error err;
    error_set(&err, place_of(golden), "only the argument of a call can be rewritten");
    golden->outcome = OUTCOME_REFUSED;
    if (!golden->reason)
        refuse(batch, golden, &err);
}

static bool may_write(const struct batch *batch, const struct golden *golden, bool force,
                      struct error *err)
{
    if (golden->in_doubt)
        return error_set(err, place_at(golden->file->name, golden->line),
                         "not accepted, since the golden may be another string of this test; if it "
                         "is this one, name it as %s:%u:%u",
                         golden->file->name, golden->site->start.line, golden->site->start.column);
    /* These actuals are what a test compares in full. */
    if ((batch->kind == BATCH_LOG || batch->kind == BATCH_VERSIONS) &&
        !selected_is_whole(golden, ACTUAL, err))
        return false;
    if (force || (batch->kind == BATCH_LOG && !golden_loses_fence(golden)))
        return true;
    if (golden->verdict != VERDICT_MISSING)
        return golden_is_safe_to_replace(golden, err) &&
               (golden->own_path || selected_is_whole(golden, EXPECTED, err));
    /* A glob may name its goldens after pytest's test ids. */
    const bool named_by_hand = batch->kind != BATCH_SUITE || address_is_inline(golden->path);
    return (!named_by_hand || name_is_safe_to_create(
                                  batch->kind == BATCH_SUITE ? golden->path : batch->title, err)) &&
           golden_is_safe_to_replace(golden, err);
}

/* Refuses a chosen golden whose write is in doubt. Returns whether it is still chosen. */
static bool refuse_if_unsafe(struct batch *batch, struct golden *golden, bool force)
{
    struct error err;
    if (golden->outcome == OUTCOME_CHOSEN && !may_write(batch, golden, force, &err))
        refuse(batch, golden, &err);
    return golden->outcome == OUTCOME_CHOSEN;
}

static void accept_literals(struct batch *batch, struct golden **group, size_t count, bool force)
{
    size_t chosen = 0;
    struct error err;
    for (size_t i = 0; i < count; i++) {
        if (!refuse_if_unsafe(batch, group[i], force))
            continue;
        if (literal_can_take(group[i], &err))
            group[chosen++] = group[i];
        else
            refuse(batch, group[i], &err);
    }
    const bool splits = chosen > 0 && replace_splits_links(group[0]->path);
    const bool written = chosen == 0 || write_literals(group, chosen, &err);
    for (size_t i = 0; i < chosen; i++) {
        group[i]->outcome = OUTCOME_WRITTEN;
        group[i]->reason = splits ? SPLIT : group[i]->reason;
        if (!written)
            refuse(batch, group[i], &err);
    }
}

static void accept_file(struct batch *batch, struct golden *golden, bool force)
{
    struct error err;
    if (!refuse_if_unsafe(batch, golden, force))
        return;
    const bool splits = !golden->own_path && replace_splits_links(golden->path);
    if (!write_golden_file(golden, force, &err))
        refuse(batch, golden, &err);
    else if (splits && golden->outcome == OUTCOME_WRITTEN)
        golden->reason = SPLIT;
}

/* Compares a variant with the shared golden as it is now; if they differ, it gets its own. */
static void accept_variant(struct batch *batch, struct golden *golden, bool shared_changed,
                           bool force)
{
    if (shared_changed && golden->texts[ACTUAL].state != TEXT_UNREAD) {
        golden->verdict = VERDICT_PENDING;
        golden->reason = NULL;
        golden->texts[EXPECTED].state = TEXT_UNREAD;
        golden->fired.len = 0;
        golden_judge(golden, &batch->arena, true, &batch->judging);
    }
    if (!golden_has_diff(golden))
        golden->outcome = OUTCOME_NONE;
    accept_file(batch, golden, force);
}

/* Several cases may name one golden, or links to it. Writing it for one must not break another. */
static bool suits_every_case(struct golden **group, size_t count, const struct golden *writer,
                             struct error *err)
{
    const struct golden *skipped = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct golden *other = group[i];
        if (other->own_path || other->xfail)
            continue;
        /* The texts of an equal golden may have been dropped. */
        if (other->texts[ACTUAL].state == TEXT_UNREAD
                ? golden_is_equal(other)
                : !slice_equal(other->texts[ACTUAL].bytes, writer->texts[ACTUAL].bytes))
            return error_set(err, place_at(writer->path, 0),
                             "not accepted: two different actuals for one golden, %s and %s",
                             writer->texts[ACTUAL].name, other->texts[ACTUAL].name);
        /* Their rules may differ, and so the edits that a review asked about. */
        if (!skipped && golden_has_diff(other) && other->outcome == OUTCOME_NONE)
            skipped = other;
    }
    return !skipped ||
           error_set(err, place_at(writer->path, 0),
                     "not accepted: it is also the golden of %s, whose edits were not all approved",
                     skipped->name ? skipped->name : skipped->path);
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
        struct error err;
        if (!suits_every_case(group, count, writer, &err))
            refuse(batch, writer, &err);
        accept_file(batch, writer, force);
    }
    for (size_t i = 0; i < count; i++)
        if (group[i]->own_path)
            accept_variant(batch, group[i], writer && writer->outcome == OUTCOME_WRITTEN, force);
}

struct destination {
    const char *file; /* with links followed */
    struct golden *golden;
};

static int compare_files(const struct destination *x, const struct destination *y)
{
    const int order = strcmp(x->file, y->file);
    return order ? order : !x->golden->site - !y->golden->site;
}

static int by_file(const void *a, const void *b)
{
    const struct destination *x = a, *y = b;
    const int order = compare_files(x, y);
    return order ? order : ORDER(x->golden, y->golden);
}

void batch_accept(struct batch *batch, bool force)
{
    VEC(struct destination) all = {0};
    VEC_EACH (struct golden, golden, batch->goldens) {
        if (golden->path)
            VEC_PUSH(&batch->arena, all,
                     (struct destination){replace_target(&batch->arena, golden->path), golden});
        else if (golden->outcome == OUTCOME_CHOSEN)
            refuse_without_path(batch, golden);
    }
    VEC_SORT(all, by_file);
    struct golden **group = ARENA_NEW(&batch->arena, struct golden *, all.len);
    for (size_t first = 0, end = 0; first < all.len; first = end) {
        for (; end < all.len && compare_files(&all.at[end], &all.at[first]) == 0; end++)
            group[end - first] = all.at[end].golden;
        if (all.at[first].golden->site)
            accept_literals(batch, group, end - first, force);
        else
            accept_shared_file(batch, group, end - first, force);
    }
}
