#include "goldens/batch/edit_groups.h"

#include "compare/digest/keys.h"
#include "compare/prove/marks.h"

static struct cohort *join_cohort(struct cohorts *cohorts, const struct golden_edit *edit,
                                  const struct derived_sizes *derived)
{
    const uint32_t id = cohorts_join(cohorts, edit->key, derived->shapes, derived->sizes);
    return &cohorts->all.at[id];
}

/* Where two goldens read the same shapes and still differ in sizes, the sizes count. */
static struct slice shared_key(struct cohorts *cohorts, const struct golden_edit *edit)
{
    struct buf key = {.arena = cohorts->ids.arena};
    buf_add(&key, edit->key);
    key_text(&key, edit->traits);
    buf_byte(&key, harmless_word(edit->mark) == NOT_PROVED);
    for (size_t i = 0; i < edit->derived.len; i++) {
        if (!join_cohort(cohorts, edit, &edit->derived.at[i])->disagrees)
            continue;
        buf_add(&key, edit->derived.at[i].shapes);
        buf_add(&key, edit->derived.at[i].sizes);
    }
    return buf_slice(&key);
}

static void gather_edits(struct edit_groups *groups, const struct batch *batch,
                         golden_filter *takes)
{
    struct arena *arena = groups->arena;
    struct cohorts cohorts = {{.arena = arena}, .key = {.arena = arena}};
    struct intern keys = {.arena = arena};
    index_vec taken = {0};
    for (uint32_t i = 0; i < batch->goldens.len; i++) {
        const struct golden *golden = &batch->goldens.at[i];
        if (!golden_has_diff(golden) || (takes && !takes(batch, golden)))
            continue;
        VEC_PUSH(arena, taken, i);
        VEC_EACH (const struct golden_edit, edit, golden->edits)
            VEC_EACH (const struct derived_sizes, derived, edit->derived)
                join_cohort(&cohorts, edit, derived);
    }
    for (size_t i = 0; i < taken.len; i++) {
        const golden_edit_vec edits = batch->goldens.at[taken.at[i]].edits;
        VEC_EACH (const struct golden_edit, edit, edits) {
            const uint32_t id = intern_borrow(&keys, shared_key(&cohorts, edit));
            if (id == groups->edits.len)
                VEC_PUSH(arena, groups->edits,
                         (struct shared_edit){edit->key, edit->summary, edit->is_family});
            groups->edits.at[id].mark = mark_join(groups->edits.at[id].mark, edit->mark);
            groups->edits.at[id].times += edit->times;
            VEC_PUSH(arena, groups->edits.at[id].goldens, taken.at[i]);
            VEC_PUSH(arena, groups->edits_of[taken.at[i]], id);
        }
    }
}

/* A summary is one line, so edits that differ in their wiring or literals may share it, and
 * their mark too. */
static void number_namesakes(struct edit_groups *groups)
{
    struct arena *arena = groups->arena;
    struct intern summaries = {.arena = arena};
    uint32_t *total = ARENA_NEW(arena, uint32_t, groups->edits.len),
             *seen = ARENA_NEW(arena, uint32_t, groups->edits.len);
    uint32_t *ids = ARENA_NEW(arena, uint32_t, groups->edits.len);
    for (size_t i = 0; i < groups->edits.len; i++) {
        const struct shared_edit *edit = &groups->edits.at[i];
        ids[i] =
            intern_borrow(&summaries, arena_printf(arena, "%d %.*s", (int)harmless_word(edit->mark),
                                                   SLICE_ARGS(edit->summary)));
        total[ids[i]]++;
    }
    VEC_EACH (const struct edit_group, group, groups->list)
        VEC_EACH (const uint32_t, edit, group->edits) {
            groups->edits.at[*edit].form = ++seen[ids[*edit]];
            groups->edits.at[*edit].forms = total[ids[*edit]];
        }
}

static const struct golden *plainest(const struct batch *batch, const index_vec *goldens)
{
    const struct golden *best = &batch->goldens.at[goldens->at[0]];
    for (size_t i = 1; i < goldens->len; i++)
        if (batch->goldens.at[goldens->at[i]].edits.len < best->edits.len)
            best = &batch->goldens.at[goldens->at[i]];
    return best;
}

static int by_rarity(const void *left, const void *right)
{
    const struct edit_group *a = left, *b = right;
    if (mark_standing(a->mark, 0) != mark_standing(b->mark, 0))
        return ORDER(mark_standing(a->mark, 0), mark_standing(b->mark, 0));
    if (a->goldens.len != b->goldens.len)
        return ORDER(a->goldens.len, b->goldens.len);
    return ORDER(a->edits.at[0], b->edits.at[0]);
}

struct edit_groups edit_groups_of(struct arena *arena, const struct batch *batch,
                                  golden_filter *takes)
{
    struct edit_groups groups = {arena, ARENA_NEW(arena, index_vec, batch->goldens.len)};
    gather_edits(&groups, batch, takes);
    struct intern sets = {.arena = arena};
    for (uint32_t i = 0; i < groups.edits.len; i++) {
        const index_vec goldens = groups.edits.at[i].goldens;
        const uint32_t id = intern_borrow(&sets, VEC_BYTES(goldens));
        if (id == groups.list.len)
            VEC_PUSH(arena, groups.list,
                     (struct edit_group){goldens, .keys = {.arena = arena},
                                         .example = plainest(batch, &goldens)});
        groups.list.at[id].mark = mark_join(groups.list.at[id].mark, groups.edits.at[i].mark);
        intern_borrow(&groups.list.at[id].keys, groups.edits.at[i].key);
        VEC_PUSH(arena, groups.list.at[id].edits, i);
    }
    VEC_SORT(groups.list, by_rarity);
    number_namesakes(&groups);
    return groups;
}
