/* Follows what each buffer of a wrapper holds. Only the work that changed is looked into: the rest
 * uses values, and gives new ones that are the same on both sides. */
#include "compare/digest/kernel_values.h"

#include "base/syntax/scan.h"

struct walk {
    struct arena *arena;
    const struct code_pair *wrappers;
    enum side side;
    struct computation computation;
    struct code_scope scope;
    uint32_t element;
};

/* Names the `nth` value of the current line, alike for its partner. */
static struct slice shared_label(const struct walk *walk, size_t nth)
{
    const uint32_t partner = walk->wrappers->graphs->match.pairing.of[walk->side][walk->element];
    const bool is_own = walk->side == EXPECTED || partner == NONE;
    return arena_printf(walk->arena, "%d %u %zu", is_own ? (int)walk->side : EXPECTED,
                        is_own ? walk->element : partner, nth);
}

static struct cell add_value(struct walk *walk, struct computed value)
{
    return (struct cell){computation_add(walk->arena, &walk->computation, value), {NONE}};
}

static struct cell given(struct walk *walk, struct slice label)
{
    return add_value(walk, (struct computed){COMPUTED_GIVEN, label, {NONE}});
}

static struct cell *new_cell(struct walk *walk, struct slice name, struct cell content)
{
    struct cell *cell = ARENA_NEW(walk->arena, struct cell, 1);
    *cell = content;
    return code_scope_entry(&walk->scope, name)->cell = cell;
}

/* Where a line has other arguments than its partner, their places say nothing. */
static void note_result(struct walk *walk, const struct cell *cell, size_t position)
{
    const struct graph_pair *graphs = walk->wrappers->graphs;
    const uint32_t partner = graphs->match.pairing.of[walk->side][walk->element];
    if (!cell || cell->value == NONE || partner == NONE ||
        flow_arity(&graphs->flows[walk->side], walk->element) !=
            flow_arity(&graphs->flows[!walk->side], partner))
        return;
    const struct slice label = shared_label(walk, position);
    add_value(walk, (struct computed){COMPUTED_RESULT, label, cell->written, 1, {cell->value}});
    if (cell->route)
        VEC_PUSH(walk->arena, walk->computation.results,
                 (struct stored_result){label, cell->route});
}

static struct scope_entry argument_of(struct walk *walk, struct slice text)
{
    struct scope_entry argument = {code_scope_cell(&walk->scope, text),
                                   code_scope_reach(&walk->scope, text)};
    /* A global, such as a frozen weight. */
    if (!argument.cell && !reach_is_known(argument.reach) && is_identifier(text))
        argument.cell = new_cell(walk, text, given(walk, text));
    return argument;
}

static void run_launch(struct walk *walk, const struct code_line *line, bool is_kept)
{
    const struct kernel *kernel = &walk->wrappers->whole[walk->side]->kernels.at[line->kernel];
    VEC(struct scope_entry) arguments = {0};
    for (struct slice rest = code_line_arguments(line), text; scan_next_part(&rest, ',', &text);)
        VEC_PUSH(walk->arena, arguments, argument_of(walk, text));
    if (arguments.len > 0 && !is_kept)
        computation_run_kernel(walk->arena, &walk->computation, kernel, walk->element, arguments.at,
                               arguments.len);
    if (!is_kept)
        return;
    const kernel_parameters parameters = kernel_parameters_of(walk->arena, kernel);
    for (size_t i = 0; i < smaller(parameters.len, arguments.len); i++) {
        if (parameters.at[i].read)
            note_result(walk, arguments.at[i].cell, i);
        if (parameters.at[i].written && arguments.at[i].cell)
            *arguments.at[i].cell = given(walk, shared_label(walk, i));
    }
}

static void run_call(struct walk *walk, const struct code_line *line, struct slice target,
                     bool is_kept)
{
    struct computed call = {COMPUTED_CALL, line->callee, {NONE}};
    struct cell *out = NULL;
    size_t position = 0;
    for (struct slice rest = code_line_arguments(line), text; scan_next_part(&rest, ',', &text);) {
        struct cell *cell = code_scope_cell(&walk->scope, text);
        if (slice_starts(text, "out="))
            out = cell;
        else if (is_kept)
            note_result(walk, cell, position++);
        else if (cell && cell->value != NONE && call.count < MOST_OPERANDS)
            call.operands[call.count++] = cell->value;
    }
    const struct cell result = is_kept ? given(walk, shared_label(walk, 0)) : add_value(walk, call);
    if (out)
        *out = result;
    if (target.len > 0)
        new_cell(walk, target, result);
}

/* assert_size_stride(buf2, sizes, strides) says how far a call wrote. */
static void run_check(struct walk *walk, const struct code_line *line)
{
    struct slice rest = code_line_arguments(line), name, sizes, strides, size, stride;
    if (!scan_next_part(&rest, ',', &name) || !scan_next_part(&rest, ',', &size) ||
        !scan_next_part(&rest, ',', &stride) || !scan_group(&size, &sizes) ||
        !scan_group(&stride, &strides))
        return;
    const struct cell *cell = code_scope_cell(&walk->scope, name);
    if (!cell || cell->value == NONE ||
        walk->computation.values.at[cell->value].kind != COMPUTED_CALL)
        return;
    struct buf index = {.arena = walk->arena};
    while (scan_next_part(&sizes, ',', &size) && scan_next_part(&strides, ',', &stride))
        buf_printf(&index, "(%.*s - 1)*(%.*s) + ", SLICE_ARGS(size), SLICE_ARGS(stride));
    buf_byte(&index, '0');
    struct index_reach reach = code_scope_reach(&walk->scope, buf_slice(&index));
    reach.low = reach_is_known(reach) ? 0 : reach.low;
    VEC_PUSH(walk->arena, walk->computation.accesses,
             (struct access){cell->value, reach, true, {NONE}});
}

/* s77 = arg0_1. Each such size stands for a number of its own, the same on both sides. */
static struct index_reach size_given_as(const struct walk *walk, const struct cell *argument)
{
    enum { CHOICES = 61, WIDEST_VECTOR = 16 };
    const uint64_t hash = hash_bytes(walk->computation.values.at[argument->value].label);
    const int64_t size = SOME_SIZE + WIDEST_VECTOR * (int64_t)(hash % CHOICES);
    return (struct index_reach){size, size};
}

static void run_line(struct walk *walk, const struct code_line *line, bool is_kept)
{
    struct slice rest = line->text, target = slice_take_word(&rest, false);
    target.len = slice_eat(&rest, " = ") ? target.len : 0;
    if (line->action == ACTION_INPUT) {
        new_cell(walk, line->text, given(walk, shared_label(walk, 0)));
    } else if (line->action == ACTION_LAUNCH) {
        run_launch(walk, line, is_kept);
    } else if (action_computes(line->action)) {
        run_call(walk, line, target, is_kept);
    } else if (line->action == ACTION_CHECK) {
        run_check(walk, line);
    } else if (line->action == ACTION_ALLOCATE) {
        new_cell(walk, target, (struct cell){NONE, {NONE}});
    } else if (slice_starts(line->text, "return (")) {
        rest = slice_from(line->text, strlen("return ("));
        size_t position = 0;
        for (struct slice text; scan_next_part(&rest, ',', &text);)
            note_result(walk, code_scope_cell(&walk->scope, text), position++);
    } else if (target.len > 0 && !slice_is(rest, "args")) {
        struct scope_entry alias = {code_scope_cell(&walk->scope, rest),
                                    code_scope_reach(&walk->scope, rest)};
        if (is_size_name(target) && alias.cell && alias.cell->value != NONE)
            alias = (struct scope_entry){NULL, size_given_as(walk, alias.cell)};
        *code_scope_entry(&walk->scope, target) = alias;
    }
}

struct computation computation_of(struct arena *arena, const struct code_pair *wrappers,
                                  enum side side, const bool *kept)
{
    struct walk walk = {arena, wrappers, side, .scope.names.arena = arena};
    for (; walk.element < wrappers->graphs->flows[side].len; walk.element++)
        run_line(&walk, code_pair_line(wrappers->graphs, side, walk.element), kept[walk.element]);
    return walk.computation;
}
