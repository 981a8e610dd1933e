/* Follows what each buffer of a wrapper holds. Only the work that changed is looked into: the rest
 * uses values, and gives new ones that are the same on both sides. */
#include "compare/digest/kernel_values.h"

#include "base/syntax/scan.h"

struct walk {
    struct arena *arena;
    const struct code_pair *wrappers;
    enum side side;
    computation values;
    struct code_scope scope;
    uint32_t element;
};

/* Names the `nth` value of the current line, alike for its partner. */
static uint64_t shared_label(const struct walk *walk, size_t nth)
{
    const uint32_t partner = walk->wrappers->graphs->match.pairing.of[walk->side][walk->element];
    const bool is_own = walk->side == EXPECTED || partner == NONE;
    return hash_mix(hash_mix(is_own ? walk->side : EXPECTED, is_own ? walk->element : partner),
                    nth);
}

static void give(struct walk *walk, struct cell *cell, uint64_t label)
{
    cell->value = computation_add(walk->arena, &walk->values,
                                  (struct computed){COMPUTED_GIVEN, label, .origin = {NONE}});
    cell->was_read = true;
}

static struct cell *new_cell(struct walk *walk, struct slice name)
{
    return code_scope_declare(&walk->scope, name, (struct scope_entry){NULL, formula_literal(0)});
}

static void note_result(struct walk *walk, struct cell *cell, uint64_t label)
{
    if (!cell || cell->value == NONE)
        return;
    struct computed result = {COMPUTED_RESULT, label,
                              .origin = walk->values.at[cell->value].origin};
    VEC_PUSH(walk->arena, result.operands, cell->value);
    computation_add(walk->arena, &walk->values, result);
    cell->was_read = true;
}

/* A formula, or else the first buffer in `text`, which may be a view of it. */
static struct scope_entry meaning_of(struct walk *walk, struct slice text)
{
    struct scope_entry entry = {NULL, code_scope_formula(&walk->scope, text)};
    struct slice rest = text, inside, part;
    if (slice_eat(&rest, "reinterpret_tensor") && scan_group(&rest, &inside) &&
        scan_next_part(&inside, ',', &part)) {
        entry = code_scope_find(&walk->scope, part);
        while (scan_next_part(&inside, ',', &part))
            continue;
        entry.number = formula_apply(entry.number, '+', code_scope_formula(&walk->scope, part));
    }
    for (rest = text; !entry.cell && !entry.number.is_known && rest.len > 0;) {
        slice_take(&rest, is_not_word);
        const struct scope_entry named =
            code_scope_find(&walk->scope, slice_take_word(&rest, false));
        entry = named.cell ? named : entry;
    }
    return entry;
}

static void run_launch(struct walk *walk, const struct code_line *line, bool is_kept)
{
    const struct kernel *kernel = &walk->wrappers->whole[walk->side]->kernels.at[line->kernel];
    const kernel_parameters parameters = kernel_parameters_of(walk->arena, kernel);
    VEC(struct scope_entry) arguments = {0};
    struct slice rest = code_line_arguments(line), text;
    for (size_t i = 0; i < parameters.len && scan_next_part(&rest, ',', &text); i++) {
        const struct kernel_parameter *parameter = &parameters.at[i];
        struct scope_entry argument = meaning_of(walk, text);
        /* A global, such as a frozen weight, goes by its name, and so does a size from outside. */
        if (parameter->dtype && !argument.cell) {
            give(walk, new_cell(walk, text), hash_bytes(text));
            argument = meaning_of(walk, text);
        }
        if (!argument.cell && !argument.number.is_known)
            argument.number = formula_symbol(hash_bytes(text));
        argument.dtype = argument.cell ? parameter->dtype : NULL;
        argument.is_mutable = parameter->written;
        VEC_PUSH(walk->arena, arguments, argument);
        if (!argument.cell)
            continue;
        if (is_kept && (parameter->read || !argument.cell->was_read))
            note_result(walk, argument.cell, shared_label(walk, i));
        if (is_kept && parameter->written)
            give(walk, argument.cell, shared_label(walk, i));
    }
    /* A buffer that is reused starts anew. */
    for (size_t i = 0; !is_kept && i < arguments.len; i++)
        if (arguments.at[i].cell && arguments.at[i].cell->was_read && !parameters.at[i].read)
            arguments.at[i].cell->value = NONE;
    if (!is_kept)
        computation_run_kernel(walk->arena, &walk->values, kernel, walk->element, arguments.at,
                               arguments.len);
}

/* A call that the other side lacks is a change of the wrapper. To judge the kernels around it, it
 * is taken to return its first operand. */
static void run_call(struct walk *walk, const struct code_line *line, struct slice target,
                     bool is_kept)
{
    struct cell *out = NULL, *first = NULL;
    size_t position = 0;
    for (struct slice rest = code_line_arguments(line), text; scan_next_part(&rest, ',', &text);) {
        const bool is_out = slice_eat(&text, "out=");
        struct cell *cell = meaning_of(walk, text).cell;
        if (is_out)
            out = cell;
        else if (!is_kept && !first)
            first = cell;
        else
            note_result(walk, cell,
                        is_kept ? shared_label(walk, position++)
                                : hash_mix(hash_bytes(line->callee), position++));
    }
    out = out ? out : new_cell(walk, target);
    if (!first) {
        give(walk, out, shared_label(walk, 0));
        return;
    }
    first->was_read = true;
    *out = *first;
}

/* empty_strided_cpu((6, 20), ...) */
static struct formula elements_allocated(const struct walk *walk, const struct code_line *line)
{
    struct slice rest = code_line_arguments(line), sizes, size;
    if (!scan_group(&rest, &sizes))
        return (struct formula){0};
    struct formula elements = formula_literal(1);
    while (scan_next_part(&sizes, ',', &size))
        elements = formula_apply(elements, '*', code_scope_formula(&walk->scope, size));
    return elements;
}

/* s77 = arg0_1. Each such size stands for a symbol of its own, the same on both sides. */
static void run_assignment(struct walk *walk, struct slice target, struct slice text)
{
    struct scope_entry meaning = meaning_of(walk, text);
    const bool is_size = target.ptr[0] == 's' && slice_all(slice_from(target, 1), is_digit);
    if (is_size && meaning.cell && meaning.cell->value != NONE) {
        const uint64_t argument = walk->values.at[meaning.cell->value].label;
        meaning = (struct scope_entry){
            NULL, formula_symbol(is_identifier(text) ? argument : shared_label(walk, 0))};
    }
    code_scope_define(&walk->scope, target, meaning);
}

static void run_line(struct walk *walk, const struct code_line *line, bool is_kept)
{
    struct slice rest = line->text, target = slice_take_word(&rest, false);
    target.len = slice_eat(&rest, " = ") ? target.len : 0;
    if (line->action == ACTION_INPUT) {
        give(walk, new_cell(walk, line->text), shared_label(walk, 0));
    } else if (line->action == ACTION_LAUNCH) {
        run_launch(walk, line, is_kept);
    } else if (action_computes(line->action)) {
        run_call(walk, line, target, is_kept);
    } else if (line->action == ACTION_ALLOCATE) {
        new_cell(walk, target)->elements = elements_allocated(walk, line);
    } else if (slice_starts(line->text, "return (")) {
        rest = slice_from(line->text, strlen("return ("));
        size_t position = 0;
        for (struct slice text; scan_next_part(&rest, ',', &text);)
            note_result(walk, meaning_of(walk, text).cell, shared_label(walk, position++));
    } else if (target.len > 0 && !slice_is(rest, "args")) {
        run_assignment(walk, target, rest);
    }
}

computation computation_of(struct arena *arena, const struct code_pair *wrappers, enum side side,
                           const bool *kept)
{
    struct walk walk = {arena, wrappers, side, .scope.names.arena = arena};
    for (; walk.element < wrappers->graphs->flows[side].len; walk.element++)
        run_line(&walk, code_pair_line(wrappers->graphs, side, walk.element), kept[walk.element]);
    return walk.values;
}
