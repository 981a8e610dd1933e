/* Reads which inputs the code takes by keyword, or from a container by key. */
#include "read/dialect/parsers.h"

#include "read/graph/dynamo.h"
#include "read/graph/keys.h"

struct keys keys_read(struct arena *arena, struct slice *packed)
{
    struct keys keys = {.printed = true};
    struct slice pair, positional, part, entries;
    if (!is_group(*packed, "(", &pair) || !scan_next_part(&pair, ',', &positional) ||
        !scan_next_part(&pair, ',', &part) || pair.len > 0 || !is_group(part, "{", &entries))
        return (struct keys){0};
    for (struct slice key, name; scan_next_part(&entries, ',', &part);) {
        if (!scan_string(&part, &key) || !slice_eat(&part, ":"))
            return (struct keys){0};
        part = slice_trim_left(part);
        if (!scan_name(&part, &name) || part.len > 0)
            return (struct keys){0};
        VEC_PUSH(arena, keys.list, key);
        VEC_PUSH(arena, keys.values, name);
    }
    *packed = positional;
    return keys;
}

/* Export calls the leaves of the keyword Opts opts_0 or opts_gain. `*rest` is what follows. */
static bool is_named_after(struct slice name, struct slice key, struct slice *rest)
{
    value_string_inside(key, &key);
    for (size_t i = 0; i < key.len; i++)
        if (i == name.len || (name.ptr[i] | 0x20) != (key.ptr[i] | 0x20))
            return false;
    *rest = slice_from(name, key.len);
    return rest->len == 0 || rest->ptr[0] == '_';
}

/* For each input the key that its name starts with, or NONE. NULL unless the names account for
 * every key and show a container. */
static const uint32_t *owners_by_name(struct builder *builder, const struct keys *keys)
{
    const struct graph *graph = builder->scope->graph;
    uint32_t *owner = arena_nones(&builder->scratch, graph->inputs.len);
    size_t next = graph->inputs.len;
    bool has_container = false;
    for (size_t k = keys->list.len; k-- > 0;) {
        const size_t end = next;
        /* An input that is called just like its key is the only one of that key. */
        for (struct slice rest = SLICE("_"); next > k && rest.len > 0;) {
            if (!is_named_after(graph->inputs.at[next - 1].parameter, keys->list.at[k], &rest) ||
                (rest.len == 0 && next < end))
                break;
            has_container |= rest.len > 0;
            owner[--next] = (uint32_t)k;
        }
        if (next == end)
            return NULL;
    }
    return has_container ? owner : NULL;
}

/* The pattern has a line for each of the two arguments; either may be empty. */
static bool parse_keyed(struct arena *arena, struct slice pattern, struct form *form)
{
    struct slice counted, named;
    *form = (struct form){OP_INPUT, SLICE("")};
    if (!slice_cut(pattern, "\n", &counted, &named))
        return false;
    if (counted.len > 0)
        form_add(arena, form, slice_of(KEY_BY_COUNT), counted);
    if (named.len > 0)
        form_add(arena, form, slice_of(KEY_BY_NAME), named);
    return true;
}

/* How many leaves a key has is not printed. The last inputs get one key each, which compares the
 * keys whatever the leaves are called. Where their names say more, that is kept too. */
void keys_assign(struct builder *builder, const struct keys *keys)
{
    struct program *program = builder->program;
    struct graph *graph = builder->scope->graph;
    const uint32_t *owner = owners_by_name(builder, keys);
    const size_t first = graph->inputs.len - keys->list.len;
    program->details |= (keys->printed ? DETAIL_INPUT_KEYS : 0) | (owner ? DETAIL_KEYED_LEAVES : 0);
    for (size_t i = 0; i < graph->inputs.len; i++) {
        const bool is_leaf = owner && owner[i] != NONE;
        if (i < first && !is_leaf)
            continue;
        builder_start(builder, 'k');
        buf_add(&builder->pattern, i < first ? SLICE("") : keys->list.at[i - first]);
        buf_byte(&builder->pattern, '\n');
        if (is_leaf)
            buf_printf(&builder->pattern, "%.*s as %.*s", SLICE_ARGS(keys->list.at[owner[i]]),
                       SLICE_ARGS(graph->inputs.at[i].parameter));
        const uint32_t form = builder_form(builder, parse_keyed);
        struct node *node = &graph->nodes.at[graph->inputs.at[i].node];
        program->forms.at[node->form].uses--;
        program->forms.at[form].uses++;
        node->form = form;
    }
}

/* The longest of the `containers` that starts `name`, or NONE. `*leaf` is what follows its `_`. */
static uint32_t find_container(const struct intern *containers, struct slice name,
                               struct slice *leaf)
{
    enum { LONGEST_NAME = 256 };
    for (size_t at = name.len < LONGEST_NAME ? name.len : LONGEST_NAME; at-- > 1;) {
        const uint32_t container =
            name.ptr[at] == '_' ? intern_find(containers, slice_upto(name, at)) : NONE;
        *leaf = slice_from(name, at + 1);
        if (container != NONE)
            return container;
    }
    return NONE;
}

struct numbered_leaf {
    uint32_t container, number, input;
};

static int by_number(const void *left, const void *right)
{
    const struct numbered_leaf *a = left, *b = right;
    if (a->container != b->container)
        return ORDER(a->container, b->container);
    return a->number != b->number ? ORDER(a->number, b->number) : ORDER(a->input, b->input);
}

/* A number may be an index, a counter or the key of a dict, so only its order says something. */
void leaves_assign(struct graph *graph, const struct intern *containers)
{
    VEC(struct numbered_leaf) numbered = {0};
    index_vec positions = {0};
    for (uint32_t i = 0; i < graph->inputs.len; i++) {
        struct input *input = &graph->inputs.at[i];
        struct slice leaf;
        if (intern_find(containers, input->parameter) != NONE)
            continue;
        if (dynamo_is_source_name(input->parameter))
            input->source_parameter =
                1 + find_container(containers, slice_from(input->parameter, strlen("L_")), &leaf);
        uint32_t number = 0;
        const uint32_t container = find_container(containers, input->parameter, &leaf);
        if (container == NONE)
            continue;
        struct slice rest = leaf;
        const bool has_number = slice_to_u32(slice_take(&rest, is_digit), &number);
        input->container = container;
        if (slice_trim_endings(rest, "0123456789_").len > 0) {
            input->leaf = leaf;
        } else if (has_number) {
            VEC_PUSH(containers->arena, numbered, (struct numbered_leaf){container, number, i});
            VEC_PUSH(containers->arena, positions, i);
        }
    }
    VEC_SORT(numbered, by_number);
    for (size_t i = 0; i < numbered.len; i++)
        graph->inputs.at[numbered.at[i].input].sorted_position = 1 + positions.at[i];
}
