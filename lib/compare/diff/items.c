#include "compare/diff/items.h"

#include "base/core/intern.h"
#include "base/core/seqdiff.h"
#include "compare/diff/kinds.h"
#include "compare/diff/text.h"

/* Items are aligned by each of these in turn, within the gaps that the one before left. */
enum likeness { BY_CONTENT, BY_FRAME, BY_KIND, LIKENESSES };

struct aligner {
    const struct diff *diff;
    struct arena *arena;
    struct intern keys;
    struct item_list items[SIDES]; /* without text */
    uint32_t *partner;
};

static uint32_t key_of(struct aligner *aligner, const struct item *item, enum likeness likeness)
{
    uint64_t key[] = {(uintptr_t)item->kind, 0};
    const struct slice id = item->origin.compile_id;
    if (likeness == BY_CONTENT)
        key[1] = comparer_of(item, item)->fingerprint(aligner->diff, item);
    else if (likeness == BY_FRAME)
        key[1] = hash_mix(hash_bytes(slice_upto(id, slice_find_last(id, "/"))),
                          hash_bytes(item->origin.artifact));
    return intern_copy(&aligner->keys, BYTES_OF(key));
}

static void align_gap(struct aligner *aligner, const size_t start[SIDES], const size_t end[SIDES],
                      enum likeness likeness)
{
    const size_t len[SIDES] = {end[EXPECTED] - start[EXPECTED], end[ACTUAL] - start[ACTUAL]};
    if (len[EXPECTED] == 0 || len[ACTUAL] == 0)
        return;
    /* One item against one needs no fingerprint. */
    if (len[EXPECTED] == 1 && len[ACTUAL] == 1)
        likeness = BY_KIND;
    uint32_t *keys[SIDES], *partner = aligner->partner + start[EXPECTED];
    for (int side = 0; side < SIDES; side++) {
        keys[side] = arena_nones(aligner->arena, len[side]);
        for (size_t i = 0; i < len[side]; i++)
            keys[side][i] = key_of(aligner, aligner->items[side].at[start[side] + i], likeness);
    }
    seqdiff(keys[EXPECTED], len[EXPECTED], keys[ACTUAL], len[ACTUAL], partner);
    for (size_t i = 0; i < len[EXPECTED]; i++)
        partner[i] += partner[i] == NONE ? 0 : (uint32_t)start[ACTUAL];
}

/* The actual partner of each expected item that is not text, counting only such items. */
static uint32_t *align(const struct diff *diff, struct arena *arena,
                       const struct item_list lists[SIDES])
{
    struct aligner aligner = {.diff = diff, .arena = arena, .keys = {.arena = arena}};
    for (int side = 0; side < SIDES; side++) {
        struct item_list *items = &aligner.items[side];
        items->at = ARENA_NEW(arena, const struct item *, lists[side].len);
        for (size_t i = 0; i < lists[side].len; i++)
            if (!kind_is_text(lists[side].at[i]->kind))
                items->at[items->len++] = lists[side].at[i];
    }
    const size_t count = aligner.items[EXPECTED].len;
    aligner.partner = arena_nones(arena, count);
    for (enum likeness likeness = 0; likeness < LIKENESSES; likeness++) {
        size_t start[SIDES] = {0};
        for (size_t e = 0; e <= count; e++) {
            if (e < count && aligner.partner[e] == NONE)
                continue;
            const size_t end[SIDES] = {e,
                                       e < count ? aligner.partner[e] : aligner.items[ACTUAL].len};
            align_gap(&aligner, start, end, likeness);
            start[EXPECTED] = e + 1;
            start[ACTUAL] = end[ACTUAL] + 1;
        }
    }
    return aligner.partner;
}

/* One side's items, and how far they have been compared. */
struct cursor {
    struct item_list items;
    size_t next;
    uint32_t passed;       /* items other than text */
    VEC(struct line) text; /* since the last pair */
};

/* Gathers the text up to the next other item, and returns that item, or NULL. */
static const struct item *peek(struct diff *diff, struct cursor *cursor, bool collapsed)
{
    for (; cursor->next < cursor->items.len; cursor->next++) {
        const struct item *item = cursor->items.at[cursor->next];
        if (!kind_is_text(item->kind))
            return item;
        for (size_t i = 0; i < item->lines.len; i++) {
            VEC_PUSH(&diff->arena, cursor->text, item->lines.at[i]);
            if (collapsed)
                VEC_LAST(cursor->text).text = slice_trim_left(item->lines.at[i].text);
        }
    }
    return NULL;
}

static void diff_gathered_text(struct diff *diff, struct cursor cursors[SIDES])
{
    struct lines text[SIDES];
    for (int side = 0; side < SIDES; side++) {
        text[side] =
            (struct lines){diff->name[side], cursors[side].text.at, cursors[side].text.len};
        memset(&cursors[side].text, 0, sizeof cursors[side].text);
    }
    if (text[EXPECTED].len > 0 || text[ACTUAL].len > 0)
        diff_lines(diff, text[EXPECTED], text[ACTUAL]);
}

static bool compare_items(struct diff *diff, const struct item *older, const struct item *newer,
                          struct error *err)
{
    const struct comparer *comparer = comparer_of(older, newer);
    if (comparer->apply_rules &&
        !(comparer->apply_rules(diff, &older, err) && comparer->apply_rules(diff, &newer, err)))
        return false;
    comparer->compare(diff, older, newer);
    return true;
}

bool diff_item_lists(struct diff *diff, const struct item_list lists[SIDES], bool collapsed,
                     struct error *err)
{
    struct arena scratch = {0};
    const uint32_t *partner = align(diff, &scratch, lists);
    struct cursor cursors[SIDES] = {{.items = lists[EXPECTED]}, {.items = lists[ACTUAL]}};
    bool compared = true;
    while (compared) {
        const struct item *older = peek(diff, &cursors[EXPECTED], collapsed);
        const struct item *newer = peek(diff, &cursors[ACTUAL], collapsed);
        if (older && partner[cursors[EXPECTED].passed] == NONE)
            newer = NULL;
        else if (newer && (!older || partner[cursors[EXPECTED].passed] != cursors[ACTUAL].passed))
            older = NULL;
        else
            diff_gathered_text(diff, cursors);
        if (!older && !newer)
            break;
        compared = compare_items(diff, older, newer, err);
        for (int side = 0; side < SIDES; side++) {
            const bool used = side == EXPECTED ? older : newer;
            cursors[side].next += used;
            cursors[side].passed += used;
        }
    }
    arena_free(&scratch);
    return compared;
}

static bool selects_something(const struct selection *selection, const struct doc *doc)
{
    for (size_t i = 0; i < doc->items.len; i++)
        if (selection_holds(selection, &doc->items.at[i].origin) &&
            selection_has_kind(selection, doc->items.at[i].kind))
            return true;
    return !selection_narrows(selection);
}

bool diff_docs(struct diff *diff, const struct doc *expected, const struct doc *actual,
               struct error *err)
{
    const struct selection *selection = &diff->options.selection;
    if (!selects_something(selection, expected) && !selects_something(selection, actual))
        return selection_is_empty(selection, err);
    diff->skipped_lines += expected->skipped_lines + actual->skipped_lines;
    diff->not_compared |=
        selection_passes_over(selection, expected) | selection_passes_over(selection, actual);
    struct arena scratch = {0};
    item_groups groups[SIDES];
    group_both_sides(&scratch, (const struct doc *[]){expected, actual}, selection, groups);
    bool compared = true;
    for (size_t e = 0, a = 0; compared && (e < groups[EXPECTED].len || a < groups[ACTUAL].len);) {
        const uint64_t older = e < groups[EXPECTED].len ? groups[EXPECTED].at[e].rank : UINT64_MAX;
        const uint64_t newer = a < groups[ACTUAL].len ? groups[ACTUAL].at[a].rank : UINT64_MAX;
        struct item_list lists[SIDES] = {0};
        if (older <= newer)
            lists[EXPECTED] = groups[EXPECTED].at[e++].items;
        if (newer <= older)
            lists[ACTUAL] = groups[ACTUAL].at[a++].items;
        compared = diff_item_lists(diff, lists, expected->collapsed || actual->collapsed, err);
    }
    arena_free(&scratch);
    return compared;
}
