#include "compare/prove/law.h"

struct arg arg_list(struct terms *terms, const term_id *scalars, size_t count)
{
    struct arg *items = ARENA_NEW(terms->table.arena, struct arg, count);
    for (size_t i = 0; i < count; i++)
        items[i] = arg_scalar(scalars[i]);
    return (struct arg){ARG_LIST, NO_TERM, NULL, items, count, NONE};
}

term_id arg_term(struct terms *terms, const struct arg *arg)
{
    if (arg->kind == ARG_SCALAR)
        return arg->term;
    if (arg->kind == ARG_TENSOR)
        return tensor_term(terms, arg->tensor);
    const size_t begun = term_begin(terms, arg->kind == ARG_LIST ? TERM_LIST : TERM_SLICE);
    for (size_t i = 0; i < arg->count; i++)
        term_add(terms, arg_term(terms, &arg->items[i]));
    return term_end(terms, begun);
}

const struct dtype *arg_dtype(const struct terms *terms, const struct arg *arg)
{
    const struct slice text = term_spelling(terms, arg->term);
    return slice_starts(text, "torch.") ? dtype_by_name(text) : NULL;
}

bool arg_dim(const struct arg *arg, int rank, int *dim)
{
    if (rank <= 0 || arg->term < -rank || arg->term >= rank)
        return false;
    *dim = (int)(arg->term < 0 ? arg->term + rank : arg->term);
    return true;
}

bool arg_shape(struct terms *terms, const struct arg *arg, struct shape *shape)
{
    if (arg->kind != ARG_LIST || arg->count > MOST_AXES)
        return false;
    shape->rank = (int)arg->count;
    for (size_t i = 0; i < arg->count; i++) {
        shape->sizes[i] = arg->items[i].term;
        if (shape->sizes[i] != -1 && !size_at_most(terms, 0, shape->sizes[i]))
            return false;
    }
    return true;
}

bool arg_lists_sizes(const struct arg *sizes, const struct tensor *tensor)
{
    if (sizes->kind != ARG_LIST || !tensor_has_shape(tensor) ||
        sizes->count != (size_t)tensor->rank)
        return false;
    for (int i = 0; i < tensor->rank; i++)
        if (sizes->items[i].term != tensor->axes[i].size)
            return false;
    return true;
}

bool args_broadcast(const struct arg *args, size_t count, struct shape *shape)
{
    bool any = false;
    shape->rank = 0;
    for (size_t i = 0; i < count; i++) {
        if (args[i].kind == ARG_SCALAR)
            continue;
        if (!tensor_has_shape(args[i].tensor))
            return false;
        const struct shape own = tensor_shape(args[i].tensor);
        if (!shape_broadcast(shape, &own))
            return false;
        any = true;
    }
    return any;
}

term_id whole_number(const struct terms *terms, term_id value)
{
    struct slice text = term_spelling(terms, value);
    uint32_t whole;
    if (value == TERM_TRUE || value == TERM_FALSE)
        return value == TERM_TRUE;
    return slice_eat_suffix(&text, ".0") && slice_to_u32(text, &whole) ? whole : value;
}

term_id call_word(struct call *call, const char *name)
{
    return term_text(call->terms, slice_of(name));
}

term_id call_term(struct terms *terms, term_id name, const struct arg *args, size_t count,
                  unsigned flags)
{
    term_id words[2 + MOST_PARAMETERS] = {TERM_CALL, name};
    term_id *parts = words + 2;
    for (size_t i = 0; i < count; i++)
        parts[i] = arg_term(terms, &args[i]);
    if (flags & LAW_COMMUTES && parts[0] > parts[1]) {
        const term_id first = parts[0];
        parts[0] = parts[1];
        parts[1] = first;
    }
    return term_make(terms, words, 2 + count);
}

bool device_is_named(const struct terms *terms, term_id device)
{
    const struct slice name = term_spelling(terms, device);
    return slice_is(name, "cpu") || slice_is(name, "meta") || slice_contains(name, ":");
}

term_id device_resolve(const struct devices *devices, term_id device)
{
    const uint32_t id = intern_find(&devices->unknown, term_key(&device));
    return id == NONE ? device : devices->names.at[id];
}

void device_learn(struct devices *devices, term_id device, term_id name)
{
    if (intern_copy(&devices->unknown, term_key(&device)) == devices->names.len)
        VEC_PUSH(devices->unknown.arena, devices->names, name);
}
