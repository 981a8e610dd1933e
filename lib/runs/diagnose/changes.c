#include "runs/diagnose/changes.h"

#include "read/guard/describe.h"
#include "read/guard/match.h"
#include "runs/history/reason.h"

/* "n: 3 → 4", where both guards compare one source with a constant. */
static bool describe_constants(struct buf *out, const struct guard *older,
                               const struct guard *newer)
{
    const struct reading was = reason_read(older->code), is = reason_read(newer->code);
    if (was.check != CHECK_VALUE || is.check != CHECK_VALUE ||
        !slice_equal(was.subject, is.subject))
        return false;
    describe_plain(out, was.subject);
    buf_text(out, ": ");
    describe_plain(out, was.older);
    buf_text(out, " → ");
    if (slice_starts(is.older, "___as_tensor("))
        buf_text(out, "dynamic");
    else
        describe_plain(out, is.older);
    return true;
}

static void change_describe(struct buf *out, const struct entry_changes *changes,
                            const struct guard_change *change)
{
    if (change->older == NONE || change->newer == NONE) {
        buf_text(out, change->older == NONE ? "new: " : "gone: ");
        describe_guard(out, change->older == NONE ? &changes->newer->at[change->newer]
                                                  : &changes->older->at[change->older]);
        return;
    }
    const struct guard *older = &changes->older->at[change->older],
                       *newer = &changes->newer->at[change->newer];
    const size_t start = out->len;
    describe_plain(out, guard_subject(changes->newer, change->newer));
    buf_text(out, out->len > start ? ": " : "");
    if (describe_difference(out, older, newer))
        return;
    out->len = start;
    if (describe_constants(out, older, newer))
        return;
    describe_guard(out, older);
    buf_text(out, " → ");
    describe_guard(out, newer);
}

struct slice change_text(struct arena *arena, const struct entry_changes *changes,
                         const struct guard_change *change)
{
    struct buf text = {.arena = arena};
    change_describe(&text, changes, change);
    return buf_slice(&text);
}

/* A bare line only repeats a relational guard that is spelled out elsewhere. */
static bool says_something(const struct guard *guard)
{
    return guard->role == GUARD_LEAF && (guard->code.len > 0 || !guard_is_relational(guard));
}

static void list_changes(struct arena *arena, struct entry_changes *changes)
{
    struct arena scratch = {0};
    const struct guard_set *older = changes->older, *newer = changes->newer;
    const struct guard_options options = {.same_process = newer->origin.logged};
    const struct guard_match match = guard_match(&scratch, older, newer, &options);
    bool *paired = ARENA_NEW(&scratch, bool, match.count[NEW_SET]);
    for (size_t i = 0; i < match.count[OLD_SET]; i++) {
        if (match.partner[i] == NONE)
            continue;
        paired[match.partner[i]] = true;
        const uint32_t a = match.guard[OLD_SET][i], b = match.guard[NEW_SET][match.partner[i]];
        if (match.changed[i] && says_something(&older->at[a]))
            VEC_PUSH(
                arena, changes->list,
                (struct guard_change){a, b, slice_is(older->at[a].kind, "NO_TENSOR_ALIASING")});
    }
    for (size_t i = 0; i < match.count[OLD_SET]; i++) {
        const uint32_t a = match.guard[OLD_SET][i];
        if (match.partner[i] == NONE && says_something(&older->at[a]))
            VEC_PUSH(arena, changes->list,
                     (struct guard_change){a, NONE, guard_is_internal(older, a)});
    }
    for (size_t i = 0; i < match.count[NEW_SET]; i++) {
        const uint32_t b = match.guard[NEW_SET][i];
        if (!paired[i] && says_something(&newer->at[b]))
            VEC_PUSH(arena, changes->list,
                     (struct guard_change){NONE, b, guard_is_internal(newer, b)});
    }
    arena_free(&scratch);
}

/* As in "x: float32[4]". */
static bool ends_with_dtype(struct slice text)
{
    slice_take_last(&text, is_word);
    return slice_ends(text, ": ") && !slice_ends(text, "new: ") && !slice_ends(text, "gone: ");
}

/* A layer's number is a subscript of a name. Sizes and values stay, since they are the change. */
static void add_without_layers(struct buf *out, struct slice text)
{
    for (size_t open = 0; (open = slice_find_byte(text, '[')) != NOT_FOUND;) {
        const struct slice before = slice_advance(&text, open + 1);
        buf_add(out, before);
        const struct slice name = slice_upto(buf_slice(out), out->len - 1);
        struct slice rest = text;
        const bool follows_name =
            slice_ends(name, "]") || (name.len > 0 && is_word(name.ptr[name.len - 1]));
        if (follows_name && slice_take(&rest, is_digit).len > 0 && slice_starts(rest, "]") &&
            !ends_with_dtype(name))
            text = rest;
    }
    buf_add(out, text);
}

/* Changes that read alike but for the numbers of their layers are counted with the first. */
static void count_repeats(struct entry_changes *changes)
{
    struct arena scratch = {0};
    struct index_map firsts = {.keys.arena = &scratch};
    struct buf text = {.arena = &scratch}, shape = text;
    for (uint32_t i = 0; i < changes->list.len; i++) {
        const struct guard_change *change = &changes->list.at[i];
        text.len = shape.len = 0;
        change_describe(&text, changes, change);
        buf_byte(&shape, (char)change->internal);
        add_without_layers(&shape, buf_slice(&text));
        changes->list.at[*map_slot(&firsts, buf_slice(&shape), i)].repeats++;
    }
    arena_free(&scratch);
}

const struct entry_changes *entry_changes_since(struct history *history, uint32_t older,
                                                uint32_t index)
{
    if (older == NONE || index == NONE)
        return NULL;
    struct cache_entry *entry = &history->entries.at[index];
    const struct guard_set *set = entry_set(history, older);
    if (set->cut_off || entry->set->cut_off)
        return NULL;
    for (const struct entry_changes *known = entry->changes; known; known = known->next)
        if (known->older == set)
            return known;
    struct entry_changes *changes = ARENA_NEW(&history->arena, struct entry_changes, 1);
    *changes = (struct entry_changes){set, entry->set, .next = entry->changes};
    list_changes(&history->arena, changes);
    count_repeats(changes);
    return entry->changes = changes;
}

const struct entry_changes *entry_changes(struct history *history, uint32_t index)
{
    return entry_changes_since(history, history->entries.at[index].previous, index);
}
