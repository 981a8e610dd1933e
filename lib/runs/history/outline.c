#include "runs/history/outline.h"

#include "read/guard/describe.h"

/* What is known of one line of the set. */
struct note {
    uint64_t shape; /* a hash of what is shown of its subtree, without layer numbers */
    uint32_t children, leaves, repeats, miss;
    bool shown, has_leaf, failed, holds_failure, pinned;
};

struct planner {
    const struct guard_set *set;
    const struct guard_filter *filter;
    struct note *notes;
    struct buf text;
};

/* In layers['3'], xs[3] and == '3', but not in size=[3] or size()[3]. */
static bool counts_layers(struct slice before, struct slice after)
{
    if (slice_ends(before, "'"))
        return slice_starts(after, "'");
    return slice_eat_suffix(&before, "[") && slice_starts(after, "]") && !slice_ends(before, "=") &&
           !slice_ends(before, " ") && !slice_ends(before, "size()") &&
           !slice_ends(before, "stride()");
}

void outline_without_numbers(struct buf *out, struct slice text)
{
    enum { ID_DIGITS = 10 };
    const bool has_id = slice_starts(text, "___check_");
    size_t copied = 0;
    for (size_t i = 0; i < text.len; i++) {
        if (!is_digit(text.ptr[i]))
            continue;
        struct slice after = slice_from(text, i);
        const size_t digits = slice_take(&after, is_digit).len;
        if (counts_layers(slice_upto(text, i), after) || (has_id && digits >= ID_DIGITS)) {
            buf_add(out, slice_from(slice_upto(text, i), copied));
            buf_byte(out, '*');
            copied = i + digits;
        }
        i += digits;
    }
    buf_add(out, slice_from(text, copied));
}

static void mark_failed(struct note *notes, uint32_t guard, uint32_t miss)
{
    if (guard == NONE || notes[guard].failed)
        return;
    notes[guard].failed = notes[guard].holds_failure = notes[guard].pinned = true;
    notes[guard].miss = miss;
}

static bool shows_leaf(struct planner *planner, uint32_t index, struct outline *outline)
{
    const struct guard_filter *filter = planner->filter;
    if (filter->failing || !filter_accepts(filter, planner->set, index, &planner->text)) {
        outline->filtered++;
        return false;
    }
    const bool hidden = !filter->internal && guard_is_internal(planner->set, index);
    outline->internal += hidden;
    return !hidden;
}

static bool shows_everything(const struct guard_filter *filter)
{
    return filter->internal && !filter->failing && !filter->kind && !filter->source;
}

static void choose_lines(struct planner *planner, struct outline *outline)
{
    for (uint32_t i = (uint32_t)planner->set->len; i-- > 0;) {
        const struct guard *guard = &planner->set->at[i];
        struct note *note = &planner->notes[i];
        const bool is_leaf = guard->role == GUARD_LEAF || guard->role == GUARD_UNPARSED;
        note->shown =
            note->pinned || note->children > 0 ||
            (is_leaf ? shows_leaf(planner, i, outline) : shows_everything(planner->filter));
        if (!note->shown)
            continue;
        planner->text.len = 0;
        outline_without_numbers(&planner->text, guard->code);
        note->shape =
            hash_mix(note->shape + hash_bytes(guard->kind), hash_bytes(buf_slice(&planner->text)));
        note->leaves += guard->role == GUARD_LEAF;
        if (guard->parent == NONE)
            continue;
        struct note *parent = &planner->notes[guard->parent];
        parent->shape += note->shape;
        parent->children++;
        parent->leaves += note->leaves;
        parent->has_leaf |= is_leaf;
        parent->pinned |= note->pinned;
        parent->holds_failure |= note->holds_failure;
    }
}

static void fold_repeats(struct planner *planner, struct arena *scratch)
{
    struct index_map firsts = {.keys.arena = scratch};
    for (uint32_t i = 0; i < planner->set->len; i++) {
        struct note *note = &planner->notes[i];
        if (note->shown && !note->pinned && !planner->filter->expand) {
            const uint64_t key[] = {note->shape, planner->set->at[i].parent};
            const uint32_t first = *map_slot(&firsts, BYTES_OF(key), i);
            note->shown = first == i;
            planner->notes[first].repeats += !note->shown;
        }
        if (!note->shown)
            i = planner->set->at[i].end - 1;
    }
}

/* Every row names its whole source, so a manager without guards of its own says nothing. */
static bool is_passage(const struct planner *planner, uint32_t index)
{
    static const char *const tables[] = {".__dict__", "._modules", "._parameters", "._buffers"};
    const struct guard *guard = &planner->set->at[index];
    const struct note *note = &planner->notes[index];
    if (planner->filter->internal || note->failed || note->children == 0 ||
        guard->role == GUARD_LEAF)
        return false;
    if (guard->role == GUARD_ROOT)
        return true;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (slice_ends(guard->code, tables[i]) && note->repeats == 0)
            return true;
    return note->children == 1 && !(note->has_leaf && note->repeats > 0);
}

static void add_rows(struct arena *arena, const struct planner *planner, struct outline *outline)
{
    uint32_t parent = NONE, inherited = 1;
    for (uint32_t i = 0; i < planner->set->len; i++) {
        const struct note *note = &planner->notes[i];
        if (!note->shown) {
            i = planner->set->at[i].end - 1;
            continue;
        }
        inherited *= note->repeats + 1;
        if (is_passage(planner, i) && (inherited == 1 || note->children == 1))
            continue;
        while (parent != NONE && planner->set->at[outline->rows.at[parent].guard].end <= i)
            parent = outline->rows.at[parent].parent;
        const uint32_t row = outline->row_of[i] = (uint32_t)outline->rows.len;
        const uint8_t depth = parent == NONE ? 0 : (uint8_t)(outline->rows.at[parent].depth + 1);
        VEC_PUSH(arena, outline->rows,
                 (struct outline_row){i, parent, row + 1, inherited, note->leaves,
                                      note->failed ? note->miss : NONE, depth, note->failed,
                                      note->holds_failure});
        parent = row;
        inherited = 1;
    }
    for (size_t i = outline->rows.len; i-- > 0;) {
        const struct outline_row *row = &outline->rows.at[i];
        if (row->parent != NONE && outline->rows.at[row->parent].end < row->end)
            outline->rows.at[row->parent].end = row->end;
    }
}

struct outline outline_build(struct arena *arena, const struct history *history, uint32_t entry,
                             const struct guard_filter *filter, uint32_t inferred, uint32_t found)
{
    const struct cache_entry *cached = &history->entries.at[entry];
    struct outline outline = {.set = cached->set, .row_of = arena_nones(arena, cached->set->len)};
    struct arena scratch = {0};
    struct planner planner = {cached->set,
                              filter,
                              ARENA_NEW(&scratch, struct note, cached->set->len),
                              {.arena = &scratch}};
    for (size_t i = 0; i < cached->misses.len; i++) {
        const struct miss *miss = &history->misses.at[cached->misses.at[i]];
        mark_failed(planner.notes, miss->guard != NONE ? miss->guard : miss->manager,
                    cached->misses.at[i]);
    }
    mark_failed(planner.notes, inferred, NONE);
    if (found != NONE)
        planner.notes[found].pinned = true;
    choose_lines(&planner, &outline);
    fold_repeats(&planner, &scratch);
    add_rows(arena, &planner, &outline);
    arena_free(&scratch);
    return outline;
}
