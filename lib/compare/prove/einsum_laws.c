/* einsum of one or two tensors, as the permutations and the product that PyTorch makes of it.
 * First each tensor gets an axis for every letter: those of the result, and then the summed ones.
 */
#include "compare/prove/formula.h"

#include "base/syntax/value.h"

/* False for `...`, and for a letter that comes twice, which takes a diagonal. */
static bool add_letter(char letters[MOST_AXES + 1], char letter)
{
    const size_t count = strlen(letters);
    if (!is_letter(letter) || strchr(letters, letter) || count == MOST_AXES)
        return false;
    letters[count] = letter;
    return true;
}

static bool read_letters(struct slice text, char letters[MOST_AXES + 1])
{
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] != ' ' && !add_letter(letters, text.ptr[i]))
            return false;
    return true;
}

/* The operand with the axes of `all`, which have one element where `spelling` lacks the letter. */
static bool align(struct terms *terms, const struct arg *operand, struct slice spelling,
                  const char *all, struct tensor *out)
{
    char own[MOST_AXES + 1] = "";
    struct axis axes[MOST_AXES];
    if (!operand->tensor || !read_letters(spelling, own) ||
        (int)strlen(own) != operand->tensor->rank)
        return false;
    *out = *operand->tensor;
    for (int i = 0; all[i]; i++) {
        const char *found = strchr(own, all[i]);
        axes[i] = found ? out->axes[found - own] : (struct axis){1, 0};
    }
    tensor_set_axes(terms, out, axes, (int)strlen(all));
    return true;
}

/* What an axis is to a product of stacks of matrices. */
enum group { BATCH, ROWS, COLUMNS, SUMMED };

/* Makes it a stack of matrices, with one axis for each of three groups. */
static bool merge_groups(struct terms *terms, struct tensor *tensor, const enum group *groups,
                         const enum group order[3])
{
    struct axis axes[MOST_AXES];
    struct shape shape = {3, {1, 1, 1}};
    int count = 0;
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < tensor->rank; i++) {
            if (groups[i] != order[k])
                continue;
            axes[count++] = tensor->axes[i];
            shape.sizes[k] = size_times(terms, shape.sizes[k], tensor->axes[i].size);
        }
    }
    tensor_set_axes(terms, tensor, axes, count);
    return tensor_reshape(terms, tensor, &shape);
}

/* The other way: gives the product, whose groups lie in that order, the axes of `shape`. */
static void split_groups(struct terms *terms, struct tensor *product, const enum group *groups,
                         const enum group order[3], const struct shape *shape)
{
    struct axis axes[MOST_AXES];
    term_id stride = 1;
    for (int k = 2; k >= 0; k--) {
        for (int i = shape->rank - 1; i >= 0; i--) {
            if (groups[i] != order[k])
                continue;
            axes[i] = (struct axis){shape->sizes[i], stride};
            stride = size_times(terms, stride, shape->sizes[i]);
        }
    }
    tensor_set_axes(terms, product, axes, shape->rank);
}

/* PyTorch swaps the two where that spares a permutation of the result. */
static bool prefers_swap(const enum group *groups, int kept)
{
    bool has_rows = false, has_columns = false;
    for (int i = 0; i < kept; i++) {
        if (groups[i] == COLUMNS && has_rows)
            return false;
        has_rows |= groups[i] == ROWS;
        has_columns |= groups[i] == COLUMNS;
    }
    return has_rows && has_columns;
}

/* Sums over all but the first `kept` axes, where neither tensor may be broadcast. */
static bool multiply(struct call *call, struct tensor *left, struct tensor *right, int kept)
{
    struct terms *terms = call->terms;
    struct shape shape = tensor_shape(left), other = tensor_shape(right);
    enum group groups[MOST_AXES] = {0};
    if (!left->dtype || left->dtype != right->dtype || !shape_broadcast(&shape, &other))
        return false;
    for (int i = 0; i < shape.rank; i++) {
        const term_id a = left->axes[i].size, b = right->axes[i].size;
        if (i >= kept && a != b)
            return false;
        groups[i] = i >= kept ? SUMMED : a == 1 ? COLUMNS : b == 1 ? ROWS : BATCH;
    }
    call->result = RESULT_NEW;
    shape.rank = kept;
    if (tensor_count(terms, left, kept, left->rank) == 1) {
        left->rank = right->rank = kept;
        return formula_give(call, STEP(call, "mul", arg_tensor(left), arg_tensor(right)));
    }
    const bool swaps = prefers_swap(groups, kept);
    struct tensor *first = swaps ? right : left, *second = swaps ? left : right;
    const enum group rows = swaps ? COLUMNS : ROWS, columns = swaps ? ROWS : COLUMNS;
    if (!merge_groups(terms, first, groups, (enum group[]){BATCH, rows, SUMMED}) ||
        !merge_groups(terms, second, groups, (enum group[]){BATCH, SUMMED, columns}) ||
        !matmul_apply(terms, first, second, &call->out))
        return false;
    split_groups(terms, &call->out, groups, (enum group[]){BATCH, rows, columns}, &shape);
    return true;
}

bool law_einsum(struct call *call)
{
    const struct arg *tensors = &call->args[1];
    struct slice inputs, result, first, second;
    struct tensor left, right;
    char all[MOST_AXES + 1] = "";
    if (!value_string_inside(term_spelling(call->terms, call->args[0].term), &inputs) ||
        !slice_cut(inputs, "->", &inputs, &result) || !read_letters(result, all))
        return false;
    const int kept = (int)strlen(all);
    for (int letter = 'A'; letter <= 'z'; letter++)
        if (slice_has_byte(inputs, (char)letter) && !strchr(all, letter) &&
            !add_letter(all, (char)letter))
            return false;
    if (!slice_cut(inputs, ",", &first, &second))
        return tensors->count == 1 && align(call->terms, tensors->items, inputs, all, &call->out) &&
               call->out.rank == kept && tensors->items[0].tensor->rank == kept;
    return tensors->count == 2 && align(call->terms, &tensors->items[0], first, all, &left) &&
           align(call->terms, &tensors->items[1], second, all, &right) &&
           multiply(call, &left, &right, kept);
}
