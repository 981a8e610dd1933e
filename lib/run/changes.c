#include "run/changes.h"

#include "guard/describe.h"
#include "guard/match.h"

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

const struct entry_changes *entry_changes(struct history *history, uint32_t index)
{
    struct cache_entry *entry = &history->entries.at[index];
    if (entry->changes || entry->previous == NONE)
        return entry->changes;
    const struct guard_set *older = history->entries.at[entry->previous].set;
    if (older->cut_off || entry->set->cut_off)
        return NULL;
    entry->changes = ARENA_NEW(&history->arena, struct entry_changes, 1);
    *entry->changes = (struct entry_changes){older, entry->set};
    list_changes(&history->arena, entry->changes);
    return entry->changes;
}

void change_describe(struct buf *out, const struct entry_changes *changes,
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
    describe_guard(out, older);
    buf_text(out, " → ");
    describe_guard(out, newer);
}
