#include "golden/topics.h"

static void gather_edits(struct topics *topics, const struct batch *batch, golden_filter *takes)
{
    struct arena *arena = topics->keys.arena;
    for (uint32_t i = 0; i < batch->goldens.len; i++) {
        const struct golden *golden = &batch->goldens.at[i];
        if (!golden_has_diff(golden) || !takes(batch, golden))
            continue;
        for (size_t k = 0; k < golden->edits.len; k++) {
            const struct golden_edit *edit = &golden->edits.at[k];
            const uint32_t id = intern_borrow(&topics->keys, edit->key);
            if (id == topics->edits.len)
                VEC_PUSH(arena, topics->edits,
                         (struct shared_edit){edit->summary, edit->is_family});
            topics->edits.at[id].times += edit->times;
            VEC_PUSH(arena, topics->edits.at[id].goldens, i);
        }
    }
}

/* A summary is one line, so edits that differ in their wiring or literals may share it. */
static void number_namesakes(struct topics *topics)
{
    struct arena *arena = topics->keys.arena;
    struct intern summaries = {.arena = arena};
    uint32_t *total = ARENA_NEW(arena, uint32_t, topics->edits.len),
             *seen = ARENA_NEW(arena, uint32_t, topics->edits.len);
    for (size_t i = 0; i < topics->edits.len; i++)
        total[intern_borrow(&summaries, topics->edits.at[i].summary)]++;
    for (size_t t = 0; t < topics->list.len; t++) {
        for (size_t k = 0; k < topics->list.at[t].edits.len; k++) {
            struct shared_edit *edit = &topics->edits.at[topics->list.at[t].edits.at[k]];
            const uint32_t id = intern_find(&summaries, edit->summary);
            edit->form = ++seen[id];
            edit->forms = total[id];
        }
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
    const struct topic *a = left, *b = right;
    if (a->goldens.len != b->goldens.len)
        return a->goldens.len < b->goldens.len ? -1 : 1;
    return (a->edits.at[0] > b->edits.at[0]) - (a->edits.at[0] < b->edits.at[0]);
}

struct topics topics_of(struct arena *arena, const struct batch *batch, golden_filter *takes)
{
    struct topics topics = {{.arena = arena}};
    gather_edits(&topics, batch, takes);
    struct intern sets = {.arena = arena};
    for (uint32_t i = 0; i < topics.edits.len; i++) {
        const index_vec goldens = topics.edits.at[i].goldens;
        const uint32_t id = intern_borrow(
            &sets, (struct slice){(const char *)goldens.at, goldens.len * sizeof *goldens.at});
        if (id == topics.list.len)
            VEC_PUSH(arena, topics.list,
                     (struct topic){goldens, .example = plainest(batch, &goldens)});
        VEC_PUSH(arena, topics.list.at[id].edits, i);
    }
    sort_array(topics.list.at, topics.list.len, sizeof *topics.list.at, by_rarity);
    for (uint32_t i = 0; i < topics.list.len; i++)
        for (size_t k = 0; k < topics.list.at[i].edits.len; k++)
            topics.edits.at[topics.list.at[i].edits.at[k]].topic = i;
    number_namesakes(&topics);
    return topics;
}

bool topic_is_whole_diff(const struct topic *topic)
{
    return topic->edits.len == topic->example->edits.len;
}

bool topic_has(const struct topics *topics, const struct topic *topic, const struct digest *digest,
               const struct edit *edit)
{
    const uint32_t id = intern_find(&topics->keys, golden_edit_key(digest, edit));
    return id != NONE && &topics->list.at[topics->edits.at[id].topic] == topic;
}

void topic_heading(const struct topics *topics, const struct topic *topic, struct buf *out)
{
    const struct shared_edit *first = &topics->edits.at[topic->edits.at[0]];
    buf_count(out, topic->goldens.len, "golden");
    buf_printf(out, ": %.*s", SLICE_ARGS(first->summary));
    if (first->forms > 1)
        buf_printf(out, " (form %u of %u)", first->form, first->forms);
    if (topic->edits.len > 1) {
        buf_text(out, ", and ");
        buf_count(out, topic->edits.len - 1, "more edit");
    }
}

void topic_sharing(const struct topics *topics, const struct topic *topic, struct buf *out)
{
    buf_printf(out, "The same %s in %zu goldens", topic->edits.len > 1 ? "edits" : "edit",
               topic->goldens.len);
    for (size_t i = 0; i < topic->edits.len; i++) {
        const struct shared_edit *edit = &topics->edits.at[topic->edits.at[i]];
        if (edit->is_family)
            buf_printf(out, " (%.*s)", SLICE_ARGS(edit->summary));
    }
}
