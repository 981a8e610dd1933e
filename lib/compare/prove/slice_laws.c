/* Operators that take a tensor apart, or join several. */
#include "compare/prove/formula.h"

/* A slice's bound as a place in an axis. False unless it is known whether it gets clamped. */
static bool clamp_bound(struct terms *terms, term_id bound, term_id size, term_id *place)
{
    if (size_at_most(terms, bound, -1)) {
        *place = size_plus(terms, size, bound);
        if (size_at_most(terms, *place, 0))
            *place = 0;
        return size_at_most(terms, 0, *place);
    }
    *place = bound == INT64_MAX || size_at_most(terms, size, bound) ? size : bound;
    return size_at_most(terms, 0, bound) && size_at_most(terms, *place, size);
}

/* `bounds` are the start, the end and the step. */
static bool is_full_slice(const struct arg *bounds)
{
    return (bounds[0].term == TERM_NONE || bounds[0].term == 0) &&
           (bounds[1].term == TERM_NONE || bounds[1].term == INT64_MAX) &&
           (bounds[2].term == TERM_NONE || bounds[2].term == 1);
}

static bool slice_axis(struct terms *terms, struct tensor *tensor, int dim,
                       const struct arg *bounds)
{
    const term_id size = tensor->axes[dim].size;
    const term_id step = bounds[2].term == TERM_NONE ? 1 : bounds[2].term;
    term_id start = 0, end = size;
    if (step < 1 ||
        (bounds[0].term != TERM_NONE && !clamp_bound(terms, bounds[0].term, size, &start)) ||
        (bounds[1].term != TERM_NONE && !clamp_bound(terms, bounds[1].term, size, &end)) ||
        !size_at_most(terms, start, end))
        return false;
    const term_id span = size_plus(terms, size_minus(terms, end, start), step - 1);
    tensor_narrow(terms, tensor, dim, start, size_floor_divide(terms, span, step), step);
    return true;
}

bool law_slice(struct call *call)
{
    int dim;
    if (is_full_slice(&call->args[2]))
        return law_same(call);
    return call_start_at_dim(call, 1, &dim) &&
           slice_axis(call->terms, &call->out, dim, &call->args[2]);
}

/* It copies the gradient into a slice of zeros, and may broadcast it on the way. */
bool law_slice_backward(struct call *call)
{
    struct shape shape;
    return is_full_slice(&call->args[3]) && call_start_view(call) &&
           arg_shape(call->terms, &call->args[1], &shape) &&
           tensor_expand(call->terms, &call->out, &shape);
}

/* An index, which is never clamped. False unless its sign is known. */
static bool wrap_index(struct terms *terms, term_id index, term_id size, term_id *place)
{
    const bool is_negative = size_at_most(terms, index, -1);
    *place = is_negative ? size_plus(terms, size, index) : index;
    return is_negative || size_at_most(terms, 0, index);
}

bool law_narrow(struct call *call)
{
    int dim;
    term_id start;
    if (!call_start_at_dim(call, 1, &dim) ||
        !wrap_index(call->terms, call->args[2].term, call->out.axes[dim].size, &start) ||
        !size_at_most(call->terms, 0, call->args[3].term))
        return false;
    tensor_narrow(call->terms, &call->out, dim, start, call->args[3].term, 1);
    return true;
}

static bool select_index(struct terms *terms, struct tensor *tensor, int dim, term_id index)
{
    struct axis axes[MOST_AXES];
    if (!wrap_index(terms, index, tensor->axes[dim].size, &index))
        return false;
    tensor_narrow(terms, tensor, dim, index, 1, 1);
    for (int i = 0; i + 1 < tensor->rank; i++)
        axes[i] = tensor->axes[i + (i >= dim)];
    tensor_set_axes(terms, tensor, axes, tensor->rank - 1);
    return true;
}

bool law_select(struct call *call)
{
    int dim;
    return call_start_at_dim(call, 1, &dim) &&
           select_index(call->terms, &call->out, dim, call->args[2].term);
}

/* Applies one part of an index at `*dim`, and moves on. `...` skips that many axes. */
static bool apply_index(struct call *call, const struct arg *part, int skipped, int *dim)
{
    if (part->term == TERM_NONE)
        return tensor_unsqueeze(call->terms, &call->out, (*dim)++);
    if (part->term == call_word(call, "Ellipsis")) {
        *dim += skipped;
        return skipped >= 0 && *dim <= call->out.rank;
    }
    if (*dim >= call->out.rank)
        return false;
    return part->kind == ARG_SLICE ? slice_axis(call->terms, &call->out, (*dim)++, part->items)
                                   : select_index(call->terms, &call->out, *dim, part->term);
}

/* Only integers, slices, None and `...` give a view. The table lets no list come here. */
bool law_getitem(struct call *call)
{
    const struct arg *index = &call->args[1];
    const struct arg *parts = index->kind == ARG_LIST ? index->items : index;
    const size_t count = index->kind == ARG_LIST ? index->count : 1;
    if (!call_start_view(call) || count > MOST_AXES)
        return false;
    int skipped = call->out.rank, dim = 0;
    for (size_t i = 0; i < count; i++)
        skipped -= parts[i].term != TERM_NONE && parts[i].term != call_word(call, "Ellipsis");
    for (size_t i = 0; i < count; i++)
        if (!apply_index(call, &parts[i], skipped, &dim))
            return false;
    call->result = RESULT_VIEW;
    return true;
}

static void add_piece(struct call *call, int dim, term_id start, term_id count)
{
    VEC_PUSH(call->terms->table.arena, call->items, call->out);
    tensor_narrow(call->terms, &VEC_LAST(call->items), dim, start, count, 1);
}

/* The number of pieces must not depend on a symbol. */
static bool split_evenly(struct call *call, int dim, term_id each)
{
    const term_id size = call->out.axes[dim].size;
    if (size <= 0 || each <= 0 || size / each >= MOST_ITEMS)
        return false;
    for (term_id left = size; left > 0; left -= each)
        add_piece(call, dim, size - left, left < each ? left : each);
    return true;
}

bool law_split(struct call *call)
{
    const struct arg *sizes = &call->args[1];
    int dim;
    if (!call_start_at_dim(call, 2, &dim))
        return false;
    if (sizes->kind != ARG_LIST)
        return split_evenly(call, dim, sizes->term);
    term_id start = 0;
    for (size_t i = 0; i < sizes->count; i++) {
        if (!size_at_most(call->terms, 0, sizes->items[i].term))
            return false;
        add_piece(call, dim, start, sizes->items[i].term);
        start = size_plus(call->terms, start, sizes->items[i].term);
    }
    return sizes->count > 0;
}

bool law_chunk(struct call *call)
{
    const term_id chunks = call->args[1].term;
    int dim;
    if (!call_start_at_dim(call, 2, &dim) || chunks <= 0)
        return false;
    const term_id size = call->out.axes[dim].size;
    return size > 0 && split_evenly(call, dim, (size - 1) / chunks + 1);
}

bool law_unbind(struct call *call)
{
    int dim;
    if (!call_start_at_dim(call, 1, &dim) || !split_evenly(call, dim, 1))
        return false;
    for (size_t i = 0; i < call->items.len; i++)
        select_index(call->terms, &call->items.at[i], dim, 0);
    return true;
}

/* Joins tensors along the dimension in the call's second argument, which it gives in `*dim`. They
 * must be alike: cat promotes dtypes, and skips a tensor of the shape [0] whatever the others'
 * rank. Each is cut into as many rows as the axes before `dim` hold, and the rows take turns. */
static bool join(struct call *call, const struct arg *parts, size_t count, int *dim)
{
    struct terms *terms = call->terms;
    const struct tensor *first = count > 0 ? parts[0].tensor : NULL;
    if (!first || !arg_dim(&call->args[1], first->rank, dim))
        return false;
    struct shape shape = tensor_shape(first);
    for (size_t i = 1; i < count; i++) {
        const struct tensor *part = parts[i].tensor;
        if (!part || part->rank != first->rank || part->dtype != first->dtype)
            return false;
        shape.sizes[*dim] = size_plus(terms, shape.sizes[*dim], part->axes[*dim].size);
    }
    call->out = *first;
    if (count == 1)
        return true;
    const size_t begun = term_begin(terms, TERM_CAT);
    term_add(terms, dtype_term(first->dtype));
    term_add(terms, tensor_count(terms, first, 0, *dim));
    for (size_t i = 0; i < count; i++)
        term_add(terms, tensor_elements(terms, parts[i].tensor));
    tensor_lay_out(terms, &call->out, term_end(terms, begun), &shape);
    return true;
}

bool law_cat(struct call *call)
{
    int dim;
    return join(call, call->args[0].items, call->args[0].count, &dim);
}

/* cat, after unsqueezing each. */
bool law_stack(struct call *call)
{
    const struct arg *list = &call->args[0];
    struct arg *parts = ARENA_NEW(call->terms->table.arena, struct arg, list->count);
    int dim;
    for (size_t i = 0; i < list->count; i++) {
        const struct tensor *part = list->items[i].tensor;
        if (!part || part->rank == MOST_AXES || !arg_dim(&call->args[1], part->rank + 1, &dim))
            return false;
        parts[i] = formula_unsqueeze(call, list->items[i], dim);
    }
    return join(call, parts, list->count, &dim);
}

/* x[1:] - x[:-1], after joining what is put around x. Booleans use xor instead. */
bool law_diff(struct call *call)
{
    const struct arg around[] = {call->args[2], call->args[0], call->args[3]};
    const size_t first = around[0].term == TERM_NONE;
    const size_t count = COUNT_OF(around) - first - (around[2].term == TERM_NONE);
    int dim;
    if (!join(call, around + first, count, &dim) || !call->out.dtype ||
        call->out.dtype->kind == DTYPE_BOOL)
        return false;
    const struct arg x = formula_keep(call, call->out);
    const term_id length = size_minus(call->terms, call->out.axes[dim].size, 1);
    return size_at_most(call->terms, 0, length) &&
           formula_give(call, formula_subtract(call, formula_narrow(call, x, dim, 1, length),
                                               formula_narrow(call, x, dim, 0, length)));
}
