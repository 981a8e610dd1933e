#include "compare/prove/memory.h"

struct object *memory_leader(struct object *object)
{
    while (object->leader != object)
        object = object->leader = object->leader->leader;
    return object;
}

struct object *memory_new(struct memory *memory, enum object_kind kind, struct tensor value,
                          term_id history, term_id metadata)
{
    struct object *object = ARENA_NEW(memory->terms->table.arena, struct object, 1);
    *object = (struct object){.kind = kind,
                              .value = value,
                              .history = history,
                              .version = memory->now.version,
                              .mode = memory->now.mode,
                              .metadata = metadata,
                              .name = NO_TERM,
                              .writer = NONE,
                              .is_alone = true,
                              .root = object,
                              .leader = object};
    return object;
}

void memory_link(struct memory *memory, struct object *view, struct object *source, bool certain)
{
    if (view->kind == OBJECT_SCALAR || source->kind == OBJECT_SCALAR)
        return;
    view->may_repeat |= source->may_repeat || tensor_repeats(&view->value);
    /* The last reader of an object takes its memory over. A write to an expanded view would also
     * change the elements that share a place with the written one. */
    view->is_alone =
        view->links.len == 0 && source->is_alone && source->readers == 1 && !view->may_repeat;
    source->is_alone = false;
    VEC_PUSH(memory->terms->table.arena, view->links, source);
    if (certain)
        view->root = source->root;
    else if (source->mode != view->mode || source->may_predate_mode)
        view->may_predate_mode = true;

    struct object *joining = memory_leader(view), *leader = memory_leader(source);
    leader->is_shared |= joining->is_shared;
    leader->is_exposed |= joining->is_exposed;
    joining->leader = leader;
}

/* A name also joins the list of effects, so two objects that were made alike get two names. Its
 * links must have theirs. */
static void give_name(struct memory *memory, struct object *object)
{
    struct terms *terms = memory->terms;
    const size_t begun = term_begin(terms, TERM_NAMED);
    term_add(terms, memory->now.effects);
    term_add(terms, object->history);
    term_add(terms, object->mode);
    term_add(terms, object->metadata);
    for (size_t i = 0; i < object->links.len; i++)
        term_add(terms, object->links.at[i]->name);
    object->name = memory->now.effects = term_end(terms, begun);
    object->is_alone = false;
}

term_id memory_share(struct memory *memory, struct object *object)
{
    struct arena *arena = memory->terms->table.arena;
    if (object->kind == OBJECT_SCALAR || object->kind == OBJECT_GRAPH)
        return object->history;
    memory_leader(object)->is_shared = true;
    /* A chain of views may be as long as the graph, so this keeps its own stack. */
    VEC_PUSH(arena, memory->stack, object);
    while (memory->stack.len > 0) {
        struct object *top = VEC_LAST(memory->stack);
        const size_t depth = memory->stack.len;
        for (size_t i = 0; top->name == NO_TERM && i < top->links.len; i++)
            if (top->links.at[i]->name == NO_TERM)
                VEC_PUSH(arena, memory->stack, top->links.at[i]);
        if (memory->stack.len > depth)
            continue;
        if (top->name == NO_TERM)
            give_name(memory, top);
        memory->stack.len--;
    }
    return object->name;
}

static void read_after_write(struct memory *memory, struct memory_read *reading, term_id version)
{
    const term_id written =
        TERM(memory->terms, TERM_WRITTEN, version, memory_share(memory, reading->object));
    reading->is_stale = true;
    reading->object->has_real_strides = false;
    reading->history = reading->value.base = written;
    if (tensor_has_shape(&reading->value)) {
        const struct shape shape = tensor_shape(&reading->value);
        tensor_lay_out(memory->terms, &reading->value, written, &shape);
    }
}

/* Terms hold neither the mode nor the metadata under which they are computed. Instead, a value is
 * marked wherever it passes from one to another, so laws apply within each region but never move
 * work out of it. */
static term_id cross(struct memory *memory, const struct object *object, term_id metadata,
                     term_id term)
{
    const bool is_doubtful = object->may_predate_mode && object->mode != memory->now.mode;
    return TERM(memory->terms, TERM_CROSSED, object->mode, object->metadata, memory->now.mode,
                metadata, term, is_doubtful ? object->history : 0);
}

struct memory_read memory_read(struct memory *memory, struct object *object, term_id metadata)
{
    struct memory_read reading = {object, object->value, object->history};
    const bool is_constant = object->kind == OBJECT_SCALAR || object->kind == OBJECT_GRAPH;
    const term_id version = object->is_given ? memory->now.outer_version : memory->now.version;
    if (!is_constant && object->version != version && memory_leader(object)->is_shared)
        read_after_write(memory, &reading, version);
    if (object->metadata != metadata || (!is_constant && object->mode != memory->now.mode)) {
        reading.value.base = cross(memory, object, metadata, reading.value.base);
        reading.history = cross(memory, object, metadata, reading.history);
    }
    return reading;
}

term_id memory_add_effect(struct memory *memory, term_id what, term_id metadata, enum reach reach)
{
    struct moment *now = &memory->now;
    now->effects = TERM(memory->terms, TERM_EFFECT, now->effects, now->mode, metadata, what);
    if (reach >= REACH_LOCAL)
        now->version = now->effects;
    if (reach >= REACH_MEMORY)
        now->outer_version = now->effects;
    if (reach == REACH_MODE)
        now->mode = now->effects;
    return now->effects;
}

bool memory_can_overwrite(const struct memory *memory, const struct object *object,
                          term_id metadata)
{
    return object->is_alone && object->mode == memory->now.mode && object->metadata == metadata;
}

void memory_overwrite(struct object *object, struct tensor value, term_id history, uint32_t writer)
{
    object->value = value;
    object->history = history;
    object->writer = writer;
    object->has_real_strides = false;
    object->links.len = 0;
    object->root = object;
}

/* Whether equal views of the object are sure to be the same places in memory. They are not if it
 * holds one element many times, as zeros does, or is itself a view only for some strides. */
static bool is_plain_root(const struct object *root)
{
    return (root->links.len == 0 || root->name != NO_TERM) && !tensor_repeats(&root->value);
}

/* Whether it may be a tuple of views of several objects, which may then alias each other. */
static bool may_hold_several(const struct object *object)
{
    while (object->kind == OBJECT_UNKNOWN && object->links.len == 1)
        object = object->links.at[0];
    return object->kind == OBJECT_UNKNOWN && object->links.len > 1;
}

term_id memory_output_aliasing(struct memory *memory, struct object *object)
{
    const struct object *leader = memory_leader(object);
    if (object->kind == OBJECT_SCALAR ||
        (!leader->is_shared && leader->outputs == 1 && !may_hold_several(object)))
        return TERM_NONE;
    struct object *root = object->root;
    if (!is_plain_root(root))
        return memory_share(memory, object);
    if (root->name == NO_TERM)
        root->name = memory->now.effects = TERM(memory->terms, TERM_NAMED, memory->now.effects);
    return root->name;
}
