/* The record of a cache lookup is one line of JSON, of which some 600 settings are 70 kB. They are
 * kept unparsed and once, and read only to explain a miss. */
#include "read/item/listen.h"

#include "base/input/fields.h"

/* "[HASH] NAME: VALUE", with its quotes and escapes. */
static bool cut_part(struct slice element, struct key_part *part)
{
    return slice_eat(&element, "\"[") && slice_cut(element, "] ", &part->hash, &element) &&
           slice_cut(element, ": ", &part->name, &part->value);
}

key_part_vec cache_key_parts(struct arena *arena, struct slice list)
{
    key_part_vec parts = {0};
    struct key_part part;
    for (struct slice element; field_next_element(&list, &element);)
        if (cut_part(element, &part))
            VEC_PUSH(arena, parts, part);
    return parts;
}

struct slice key_part_value(struct arena *arena, const struct key_part *part)
{
    return field_text(arena, arena_printf(arena, "\"%.*s", SLICE_ARGS(part->value)));
}

static void keep_own_part(struct buf *own, struct cache_lookup *lookup, struct slice element,
                          const struct key_part *part)
{
    buf_byte(own, ',');
    if (slice_is(part->name, PART_GRAPH)) {
        lookup->graph_hash = hash_bytes(part->value);
        buf_printf(own, "%.*s%llx\"", SLICE_ARGS(slice_between(element.ptr, part->value.ptr)),
                   (unsigned long long)lookup->graph_hash);
        return;
    }
    buf_add(own, element);
    if (slice_starts(part->name, PART_INPUT))
        lookup->inputs_hash += hash_bytes(part->hash);
    lookup->is_backward |=
        slice_is(part->name, "fx_kwargs[is_backward]") && slice_starts(part->value, "True");
    lookup->wants_cuda_graph |=
        slice_is(part->name, "fx_kwargs[cudagraphs]") && slice_contains(part->value, "True");
}

/* What belongs to the graph comes before the release, and the settings after it. */
static void keep_parts(struct listener *listener, struct cache_lookup *lookup, struct slice list)
{
    struct key_part part;
    listener->text.len = 0;
    for (struct slice rest = list, element; field_next_element(&rest, &element); list = rest) {
        if (!cut_part(element, &part))
            continue;
        if (slice_is(part.name, PART_RELEASE)) {
            lookup->shared_parts = keep_once(&listener->texts, list);
            break;
        }
        keep_own_part(&listener->text, lookup, element, &part);
    }
    lookup->own_parts = keep_once(&listener->texts, buf_slice(&listener->text));
}

static void read_members(struct listener *listener, struct cache_lookup *lookup,
                         struct slice members)
{
    struct arena arena = {0};
    for (struct slice name, value; field_next_member(&members, &name, &value);) {
        if (slice_is(name, "key"))
            lookup->key = keep_once(&listener->texts, field_text(&arena, value));
        else if (slice_is(name, "cache_bypass_reason"))
            lookup->reason = keep_once(&listener->texts, field_text(&arena, value));
        else if (slice_is(name, "cache_status_detailed"))
            lookup->failed_guards = slice_is(value, "\"guard_miss\"");
        else if (slice_is(name, "time_saved_ns") && field_amount(value) > 0)
            lookup->seconds_saved = field_amount(value) / 1e9;
        else if (slice_is(name, "time_saved_ms") && field_amount(value) > 0)
            lookup->seconds_saved = field_amount(value) / 1e3;
    }
    arena_free(&arena);
}

void lookup_take_payload(struct listener *listener, struct slice line)
{
    struct cache_lookup *lookup = &cost_add(listener, listener->record)->lookup;
    const size_t start = slice_find(line, "\"components\": [\"");
    const size_t end = start == NOT_FOUND ? NOT_FOUND : slice_find_last(line, "\"]");
    listener->take_payload = NULL;
    read_members(listener, lookup, slice_upto(line, start));
    /* Half a key would seem to differ in all that it lacks. */
    if (end == NOT_FOUND || end < start || !slice_ends(slice_trim_right(line), "}"))
        return;
    keep_parts(listener, lookup,
               slice_from(slice_upto(line, end + 1), start + strlen("\"components\": ")));
    listener->may_record |= lookup->wants_cuda_graph;
    read_members(listener, lookup, slice_from(line, end + strlen("\"]")));
}
