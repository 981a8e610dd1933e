#include "compare/prove/tensor.h"

struct tensor tensor_unshaped(term_id base)
{
    return (struct tensor){.base = base, .rank = UNKNOWN_RANK, .device = NO_TERM};
}

void tensor_forget_type(struct tensor *tensor)
{
    *tensor = (struct tensor){.base = tensor->base, .rank = UNKNOWN_RANK, .device = tensor->device};
}

bool tensor_same_type(const struct tensor *a, const struct tensor *b)
{
    for (int i = 0; a->rank == b->rank && i < a->rank; i++)
        if (a->axes[i].size != b->axes[i].size)
            return false;
    return a->rank == b->rank && a->dtype == b->dtype;
}

static struct axis *new_axes(struct terms *terms, struct tensor *tensor, int rank)
{
    struct axis *axes = ARENA_NEW(terms->table.arena, struct axis, (size_t)rank);
    tensor->axes = axes;
    tensor->rank = rank;
    return axes;
}

struct axis *tensor_set_axes(struct terms *terms, struct tensor *tensor, const struct axis *axes,
                             int rank)
{
    return memcpy(new_axes(terms, tensor, rank), axes, (size_t)rank * sizeof *axes);
}

void tensor_lay_out(struct terms *terms, struct tensor *tensor, term_id base,
                    const struct shape *shape)
{
    struct axis *axes = new_axes(terms, tensor, shape->rank);
    tensor->base = base;
    tensor->offset = 0;
    tensor->length = 1;
    for (int i = shape->rank - 1; i >= 0; i--) {
        axes[i] = (struct axis){shape->sizes[i], tensor->length};
        tensor->length = size_times(terms, tensor->length, shape->sizes[i]);
    }
}

struct shape tensor_shape(const struct tensor *tensor)
{
    struct shape shape = {tensor->rank};
    for (int i = 0; i < tensor->rank; i++)
        shape.sizes[i] = tensor->axes[i].size;
    return shape;
}

term_id tensor_count(struct terms *terms, const struct tensor *tensor, int first, int end)
{
    term_id count = 1;
    for (int i = first; i < end; i++)
        count = size_times(terms, count, tensor->axes[i].size);
    return count;
}

/* The fewest axes that pick the same elements in the same order. Returns how many. */
static int coalesce(struct terms *terms, const struct tensor *tensor, struct axis *runs)
{
    int count = 0;
    for (int i = 0; i < tensor->rank; i++) {
        struct axis axis = tensor->axes[i];
        if (axis.size == 1)
            continue;
        if (count > 0 && runs[count - 1].stride == size_times(terms, axis.size, axis.stride))
            axis.size = size_times(terms, axis.size, runs[--count].size);
        runs[count++] = axis;
    }
    return count;
}

term_id tensor_elements(struct terms *terms, const struct tensor *tensor)
{
    struct axis runs[MOST_AXES] = {{1, 1}};
    const int count = coalesce(terms, tensor, runs);
    if (count <= 1 && tensor->offset == 0 && runs[0].stride == 1 && runs[0].size == tensor->length)
        return tensor->base;
    const size_t begun = term_begin(terms, TERM_STRIDED);
    term_add(terms, tensor->base);
    term_add(terms, tensor->offset);
    for (int i = 0; i < count; i++) {
        term_add(terms, runs[i].size);
        term_add(terms, runs[i].stride);
    }
    return term_end(terms, begun);
}

term_id tensor_term(struct terms *terms, const struct tensor *tensor)
{
    if (!tensor_has_shape(tensor))
        return tensor->dtype ? TERM(terms, TERM_UNSHAPED, dtype_term(tensor->dtype), tensor->base)
                             : tensor->base;
    const size_t begun = term_begin(terms, TERM_TENSOR);
    term_add(terms, dtype_term(tensor->dtype));
    term_add(terms, tensor_elements(terms, tensor));
    for (int i = 0; i < tensor->rank; i++)
        term_add(terms, tensor->axes[i].size);
    return term_end(terms, begun);
}

bool tensor_repeats(const struct tensor *tensor)
{
    for (int i = 0; i < tensor->rank; i++)
        if (tensor->axes[i].stride == 0 && tensor->axes[i].size != 1)
            return true;
    return false;
}

/* Cuts each run of evenly spaced elements into new axes. False if an axis would span two runs. */
static bool split_runs(struct terms *terms, const struct tensor *tensor, const struct shape *shape,
                       struct axis *axes)
{
    struct axis runs[MOST_AXES];
    int run = coalesce(terms, tensor, runs) - 1;
    term_id covered = 1;
    for (int i = shape->rank - 1; i >= 0; i--) {
        axes[i] = (struct axis){shape->sizes[i], 0};
        if (shape->sizes[i] == 1)
            continue;
        if (run < 0)
            return false;
        axes[i].stride = size_times(terms, runs[run].stride, covered);
        covered = size_times(terms, covered, shape->sizes[i]);
        if (covered == runs[run].size) {
            covered = 1;
            run--;
        }
    }
    return run < 0;
}

bool tensor_reshape(struct terms *terms, struct tensor *tensor, const struct shape *shape)
{
    struct axis axes[MOST_AXES];
    if (split_runs(terms, tensor, shape, axes)) {
        tensor_set_axes(terms, tensor, axes, shape->rank);
        return true;
    }
    const term_id count = tensor_count(terms, tensor, 0, tensor->rank);
    tensor_lay_out(terms, tensor, tensor_elements(terms, tensor), shape);
    return tensor->length == count;
}

bool tensor_expand(struct terms *terms, struct tensor *tensor, const struct shape *shape)
{
    struct axis axes[MOST_AXES];
    const int added = shape->rank - tensor->rank;
    bool changes = added > 0;
    if (added < 0)
        return false;
    for (int i = 0; i < shape->rank; i++) {
        const struct axis old = i < added ? (struct axis){1, 0} : tensor->axes[i - added];
        if (old.size != shape->sizes[i] && old.size != 1)
            return false;
        axes[i] = (struct axis){shape->sizes[i], old.size == 1 ? 0 : old.stride};
        changes |= old.size != shape->sizes[i];
    }
    if (changes)
        tensor_set_axes(terms, tensor, axes, shape->rank);
    return true;
}

bool tensor_unsqueeze(struct terms *terms, struct tensor *tensor, int dim)
{
    const struct tensor old = *tensor;
    if (old.rank == MOST_AXES)
        return false;
    struct axis *axes = new_axes(terms, tensor, old.rank + 1);
    for (int i = 0; i < old.rank; i++)
        axes[i + (i >= dim)] = old.axes[i];
    axes[dim] = (struct axis){1, 0};
    return true;
}

void tensor_transpose(struct terms *terms, struct tensor *tensor, int a, int b)
{
    struct axis *axes = tensor_set_axes(terms, tensor, tensor->axes, tensor->rank);
    const struct axis first = axes[a];
    axes[a] = axes[b];
    axes[b] = first;
}

void tensor_narrow(struct terms *terms, struct tensor *tensor, int dim, term_id start,
                   term_id count, term_id step)
{
    struct axis *axis = &tensor_set_axes(terms, tensor, tensor->axes, tensor->rank)[dim];
    tensor->offset = size_plus(terms, tensor->offset, size_times(terms, start, axis->stride));
    *axis = (struct axis){count, size_times(terms, step, axis->stride)};
}

bool shape_broadcast(struct shape *shape, const struct shape *other)
{
    const struct shape old = *shape;
    shape->rank = old.rank > other->rank ? old.rank : other->rank;
    for (int back = 1; back <= shape->rank; back++) {
        const term_id a = back <= old.rank ? old.sizes[old.rank - back] : 1;
        const term_id b = back <= other->rank ? other->sizes[other->rank - back] : 1;
        if (a != b && a != 1 && b != 1)
            return false;
        shape->sizes[shape->rank - back] = a == 1 ? b : a;
    }
    return true;
}
