/* Operators that give all the elements of a tensor, in some shape and order. */
#include "compare/prove/law.h"

bool law_same(struct call *call)
{
    if (!call->args[0].tensor)
        return false;
    call->out = *call->args[0].tensor;
    return true;
}

/* Detaching twice is detaching once. */
bool law_detach(struct call *call)
{
    if (!law_same(call))
        return false;
    if (term_kind(call->terms, call->out.base) != TERM_DETACHED)
        call->out.base = TERM(call->terms, TERM_DETACHED, call->out.base);
    return true;
}

/* A -1 is the printed size, which tensor_reshape checks against the number of elements. */
static bool reshape_to(struct call *call, struct shape *shape)
{
    const struct shape *printed = &call->printed->shape;
    for (int i = 0; i < shape->rank; i++) {
        if (shape->sizes[i] != -1)
            continue;
        if (printed->rank != shape->rank || printed->sizes[i] == NO_TERM)
            return false;
        shape->sizes[i] = printed->sizes[i];
    }
    return tensor_reshape(call->terms, &call->out, shape);
}

bool law_reshape(struct call *call)
{
    struct shape shape;
    return call_start_view(call) && arg_shape(call->terms, &call->args[1], &shape) &&
           reshape_to(call, &shape);
}

/* The other tensor gives its shape, but not its device. */
static bool start_view_as(struct call *call, struct shape *shape)
{
    call->device = call->args[0].tensor ? call->args[0].tensor->device : NO_TERM;
    if (!call_start_view(call) || !tensor_has_shape(call->args[1].tensor))
        return false;
    *shape = tensor_shape(call->args[1].tensor);
    return true;
}

bool law_reshape_as(struct call *call)
{
    struct shape shape;
    return start_view_as(call, &shape) && reshape_to(call, &shape);
}

/* Reshapes so that `middle` takes the place of the axes from `first` to `last`. */
static bool replace_axes(struct call *call, int first, int last, const struct shape *middle)
{
    struct shape shape = {0};
    if (call->out.rank - (last + 1 - first) + middle->rank > MOST_AXES)
        return false;
    for (int i = 0; i < first; i++)
        shape.sizes[shape.rank++] = call->out.axes[i].size;
    for (int i = 0; i < middle->rank; i++)
        shape.sizes[shape.rank++] = middle->sizes[i];
    for (int i = last + 1; i < call->out.rank; i++)
        shape.sizes[shape.rank++] = call->out.axes[i].size;
    return reshape_to(call, &shape);
}

static bool merge_axes(struct call *call, int first, int last)
{
    const struct shape merged = {1, {tensor_count(call->terms, &call->out, first, last + 1)}};
    return replace_axes(call, first, last, &merged);
}

/* Starts a view, and reads the two dimensions that follow the tensor. */
static bool start_view_with_dims(struct call *call, int *a, int *b)
{
    return call_start_at_dim(call, 1, a) && arg_dim(&call->args[2], call->out.rank, b);
}

bool law_flatten(struct call *call)
{
    int first, last;
    return start_view_with_dims(call, &first, &last) && first <= last &&
           merge_axes(call, first, last);
}

bool law_unflatten(struct call *call)
{
    int dim;
    struct shape parts;
    return call_start_at_dim(call, 1, &dim) && arg_shape(call->terms, &call->args[2], &parts) &&
           replace_axes(call, dim, dim, &parts);
}

/* A symbolic size may be 1 for some inputs only. */
bool law_squeeze(struct call *call)
{
    const struct arg *dims = &call->args[1];
    struct shape shape = {0};
    if (!call_start_view(call) || (dims->kind != ARG_LIST && dims->term != TERM_NONE))
        return false;
    for (int i = 0; i < call->out.rank; i++) {
        const term_id size = call->out.axes[i].size;
        bool is_chosen = dims->term == TERM_NONE;
        for (size_t k = 0; k < dims->count; k++) {
            if (dims->items[k].term < 0)
                return false;
            is_chosen |= dims->items[k].term == i;
        }
        if (is_chosen && !term_is_integer(size))
            return false;
        if (!is_chosen || size != 1)
            shape.sizes[shape.rank++] = size;
    }
    return reshape_to(call, &shape);
}

bool law_unsqueeze(struct call *call)
{
    int dim;
    return call_start_view(call) && arg_dim(&call->args[1], call->out.rank + 1, &dim) &&
           tensor_unsqueeze(call->terms, &call->out, dim);
}

bool law_expand(struct call *call)
{
    struct shape shape;
    if (!call_start_view(call) || !arg_shape(call->terms, &call->args[1], &shape))
        return false;
    const int added = shape.rank - call->out.rank;
    for (int i = 0; i < shape.rank; i++) {
        if (shape.sizes[i] == -1 && i < added)
            return false;
        if (shape.sizes[i] == -1)
            shape.sizes[i] = call->out.axes[i - added].size;
    }
    return tensor_expand(call->terms, &call->out, &shape);
}

bool law_expand_as(struct call *call)
{
    struct shape shape;
    return start_view_as(call, &shape) && tensor_expand(call->terms, &call->out, &shape);
}

bool law_broadcast_tensors(struct call *call)
{
    const struct arg *list = &call->args[0];
    struct shape shape;
    if (!args_broadcast(list->items, list->count, &shape))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        if (!list->items[i].tensor)
            return false;
        struct tensor item = *list->items[i].tensor;
        tensor_expand(call->terms, &item, &shape);
        VEC_PUSH(call->terms->table.arena, call->items, item);
    }
    return true;
}

/* Each element of an axis comes several times in a row. */
bool law_repeat_interleave(struct call *call)
{
    const term_id repeats = call->args[1].term;
    int dim;
    if (!call_start_at_dim(call, 2, &dim) || !size_at_most(call->terms, 0, repeats) ||
        !tensor_unsqueeze(call->terms, &call->out, dim + 1))
        return false;
    struct shape shape = tensor_shape(&call->out);
    shape.sizes[dim + 1] = repeats;
    tensor_expand(call->terms, &call->out, &shape);
    return merge_axes(call, dim, dim + 1);
}

bool law_permute(struct call *call)
{
    const struct arg *order = &call->args[1];
    struct axis axes[MOST_AXES];
    bool taken[MOST_AXES] = {false};
    if (!call_start_view(call) || order->kind != ARG_LIST || order->count != (size_t)call->out.rank)
        return false;
    for (int i = 0, dim; i < call->out.rank; i++) {
        if (!arg_dim(&order->items[i], call->out.rank, &dim) || taken[dim])
            return false;
        taken[dim] = true;
        axes[i] = call->out.axes[dim];
    }
    tensor_set_axes(call->terms, &call->out, axes, call->out.rank);
    return true;
}

bool law_reverse_axes(struct call *call)
{
    if (!call_start_view(call))
        return false;
    for (int i = 0; i < call->out.rank / 2; i++)
        tensor_transpose(call->terms, &call->out, i, call->out.rank - 1 - i);
    return true;
}

bool law_t(struct call *call)
{
    return law_reverse_axes(call) && call->out.rank <= 2;
}

bool law_transpose(struct call *call)
{
    int a, b;
    if (!start_view_with_dims(call, &a, &b))
        return false;
    tensor_transpose(call->terms, &call->out, a, b);
    return true;
}

static void move_axis(struct call *call, int from, int to)
{
    for (const int step = from < to ? 1 : -1; from != to; from += step)
        tensor_transpose(call->terms, &call->out, from, from + step);
}

bool law_movedim(struct call *call)
{
    int from, to;
    if (!start_view_with_dims(call, &from, &to))
        return false;
    move_axis(call, from, to);
    return true;
}

/* Cuts an axis into two, of which the second has `factor` elements. */
static bool cut_axis(struct call *call, int dim, term_id factor)
{
    const term_id rest = size_floor_divide(call->terms, call->out.axes[dim].size, factor);
    return replace_axes(call, dim, dim, &(struct shape){2, {rest, factor}});
}

/* [channels, f, f, height, width] becomes [channels, height, f, width, f]. */
bool law_pixel_shuffle(struct call *call)
{
    const term_id factor = call->args[1].term;
    const int first = call_start_view(call) ? call->out.rank - 3 : -1;
    if (first < 0 || factor <= 0 || !cut_axis(call, first, factor) ||
        !cut_axis(call, first, factor))
        return false;
    move_axis(call, first + 2, first + 4);
    move_axis(call, first + 1, first + 2);
    return merge_axes(call, first + 3, first + 4) && merge_axes(call, first + 1, first + 2);
}

/* The other way. */
bool law_pixel_unshuffle(struct call *call)
{
    const term_id factor = call->args[1].term;
    const int first = call_start_view(call) ? call->out.rank - 3 : -1;
    if (first < 0 || factor <= 0 || !cut_axis(call, first + 2, factor) ||
        !cut_axis(call, first + 1, factor))
        return false;
    move_axis(call, first + 2, first + 1);
    move_axis(call, first + 4, first + 2);
    return merge_axes(call, first, first + 2);
}

/* Only where it asks for the sizes and strides that the tensor has. The table lets a shape come
 * here only along with the real strides. */
bool law_as_strided(struct call *call)
{
    const struct arg *strides = &call->args[2];
    if (!call_start_view(call) || !arg_lists_sizes(&call->args[1], &call->out) ||
        strides->count != (size_t)call->out.rank || call->args[3].term != TERM_NONE)
        return false;
    for (int i = 0; i < call->out.rank; i++)
        if (call->out.axes[i].size != 1 && strides->items[i].term != call->out.axes[i].stride)
            return false;
    call->result = RESULT_VIEW;
    return true;
}
