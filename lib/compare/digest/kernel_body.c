/* Follows the values of one launch through its kernel. Inductor writes one operation to a line, so
 * a line is read as a target, the variables that it reads, and the operators between them. */
#include "compare/digest/kernel_values.h"

#include "base/syntax/scan.h"

/* These move, widen or spread a value, as a split does of its own accord. */
#define CARRIERS                                                                                   \
    "load loadu store static_cast Vectorized VectorizedN VecMask convert to cast from data "       \
    "broadcast_to full zeros reshape decltype float bool set transpose_mxn promote_to_tensor "     \
    "infinity sizeof bit_cast"

struct overwrite {
    struct slice pointer;
    struct cell *cell;
    struct cell before;
};

struct run {
    struct arena *arena;
    struct computation *computation;
    struct code_scope *scope;
    struct kernel_frame frame;
    VEC(struct overwrite) overwrites; /* of buffers, in the current loop */
    VEC(struct overwrite) undone;     /* what that loop stored, while its tail runs */
    const struct route *route;        /* of the expression last read */
    struct slice row_stride;          /* of the operand at hand, within a transposition */
    int64_t tile_row;                 /* the length of a row in the current loop's tiles, or 0 */
    VEC(struct cell *) lambdas;       /* that have not returned yet */
};

/* What stands right of the `=`. */
struct expression {
    struct computed value;
    const struct route *routes[MOST_OPERANDS];
    struct buf label;
    struct slice number;
    bool reads_index, accumulates;
};

/* tmp_acc0, tmp_acc0_vec and masked_tmp_acc0_vec are parts of one sum. */
static struct cell *cell_of(struct run *run, struct slice name)
{
    slice_eat(&name, "masked_");
    while (slice_starts(name, "tmp_acc") &&
           (slice_eat_suffix(&name, "_vec") || slice_eat_suffix(&name, "_arr") ||
            slice_eat_suffix(&name, "_local")))
        continue;
    struct scope_entry *entry = code_scope_entry(run->scope, name);
    if (!entry->cell) {
        entry->cell = ARENA_NEW(run->arena, struct cell, 1);
        entry->cell->value = NONE;
    }
    return entry->cell;
}

/* Moves past the next variable, which it returns; empty if there is none. */
static struct slice next_variable(struct slice *rest)
{
    struct slice word = SLICE("");
    while (rest->len > 0 && !is_variable(word)) {
        slice_take(rest, is_not_word);
        word = slice_take_word(rest, false);
    }
    return is_variable(word) ? word : SLICE("");
}

/* Removes the `[index]` or ` + index` after a variable, and returns the index. */
static struct slice take_index(struct slice name, struct slice *rest)
{
    struct slice index = SLICE("");
    if (slice_starts(*rest, "["))
        scan_group(rest, &index);
    else if ((is_pointer(name) || slice_starts(*rest, " + static_cast<int64_t>(")) &&
             slice_eat(rest, " + "))
        index = slice_advance(rest, scan_until(*rest, ","));
    return index;
}

/* By how much a row of a transposed copy, as in tmp0 + 8L*x0_inner, differs from the first. */
static int64_t tile_skew(struct run *run, struct slice index)
{
    struct slice length = run->row_stride, counter;
    if (slice_eat(&index, "static_cast<int64_t>(") && slice_contains(index, "_inner"))
        slice_cut(index, "*x", &length, &counter);
    const struct index_reach row = code_scope_reach(run->scope, length);
    if (!reach_is_known(row))
        return 0;
    run->tile_row = run->tile_row ? run->tile_row : row.low;
    return row.low - run->tile_row;
}

static const struct route *add_route(struct run *run, struct route route)
{
    struct route *added = ARENA_NEW(run->arena, struct route, 1);
    *added = route;
    added->origin = run->frame.origin;
    added->counters = run->frame.counters;
    added->scope = run->scope;
    return added;
}

/* Of a store, `cell` is what the buffer is about to hold. A skew shifts the reach, which then
 * agrees only with the same. Returns the route of what is loaded or stored. */
static const struct route *note_access(struct run *run, struct slice name, struct slice index,
                                       struct cell cell, bool stores)
{
    if (cell.value == NONE)
        return cell.route;
    const bool is_buffer = is_pointer(name);
    const int64_t shift =
        is_buffer ? code_scope_skew(run->scope, index, run->row_stride) : tile_skew(run, index);
    const struct index_reach reach =
        is_buffer ? code_scope_reach(run->scope, index) : (struct index_reach){0, 0};
    if (is_buffer || shift != 0)
        VEC_PUSH(
            run->arena, run->computation->accesses,
            (struct access){
                cell.value, {reach.low + shift, reach.high + shift}, stores, run->frame.origin});
    if (!is_buffer)
        return cell.route;
    const struct computed *value = &run->computation->values.at[cell.value];
    const bool is_input = !stores && value->kind == COMPUTED_GIVEN;
    return add_route(run, (struct route){stores ? ROUTE_STORE : ROUTE_LOAD,
                                         is_input ? value->label : SLICE(""),
                                         {cell.route},
                                         .index = index,
                                         .reach = reach});
}

/* A gather may come before or after the operations on its elements, so it is a value of its own.
 * Returns the route of an `access`, with those of what it is indexed by. */
static const struct route *note_gathers(struct run *run, struct slice index,
                                        const struct route *access)
{
    for (struct slice name; (name = next_variable(&index)).len > 0;) {
        const struct cell *cell = cell_of(run, name);
        if (cell->value == NONE)
            continue;
        computation_add(
            run->arena, run->computation,
            (struct computed){
                COMPUTED_OPERATION, SLICE("index"), run->frame.origin, 1, {cell->value}});
        access =
            add_route(run, (struct route){ROUTE_OPERATION, SLICE("index"), {access, cell->route}});
    }
    return access;
}

static void add_operand(struct expression *expression, const struct cell *cell,
                        const struct route *route)
{
    struct computed *value = &expression->value;
    if (cell->value == NONE || value->count == MOST_OPERANDS)
        return;
    expression->routes[value->count] = route;
    value->operand_lines[value->count] = cell->written.line;
    value->operands[value->count++] = cell->value;
}

/* Scalar and vector code spell some operators differently. ATen's name comes first. */
static void add_operator(struct expression *expression, struct slice word)
{
    static const char *const synonyms[] = {"maximum max_propagate_nan max clamp_min max2",
                                           "minimum min_propagate_nan min clamp_max min2",
                                           "where blendv ?",
                                           "add +",
                                           "sub -",
                                           "mul *",
                                           "div /"};
    if (slice_among(word, CARRIERS))
        return;
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (slice_among(word, synonyms[i]))
            word = (struct slice){synonyms[i], strcspn(synonyms[i], " ")};
    buf_text(&expression->label, expression->label.len > 0 ? " " : "");
    buf_add(&expression->label, word);
}

static void read_variable(struct run *run, struct slice name, struct slice *rest,
                          struct expression *expression)
{
    const struct cell *cell = cell_of(run, name);
    const struct slice index = take_index(name, rest);
    expression->accumulates |= slice_starts(name, "_tmp") && cell->value == NONE;
    const struct route *route = note_access(run, name, index, *cell, false);
    add_operand(expression, cell, note_gathers(run, is_pointer(name) ? index : SLICE(""), route));
    /* A mask, a length or a policy follows. */
    if (is_pointer(name) && slice_starts(*rest, ","))
        slice_advance(rest, rest->len);
}

/* The 0 of relu's decltype(tmp0)(0) has no line of its own, so it counts with the operator. */
static void read_typed(struct slice *rest, struct expression *expression)
{
    struct slice inside;
    if (scan_group(rest, &inside) && rest->len > 1 && rest->ptr[0] == '(' &&
        is_digit(rest->ptr[1])) {
        inside = slice_from(*rest, 1);
        add_operator(expression, slice_take_word(&inside, true));
    }
}

static void read_word(struct run *run, struct slice *rest, struct expression *expression)
{
    const struct slice word = slice_take_word(rest, is_digit(rest->ptr[0]));
    const size_t template_end = slice_starts(*rest, "<")
                                    ? smaller(slice_find(*rest, ">("), slice_find(*rest, ">::"))
                                    : NOT_FOUND;
    if (template_end != NOT_FOUND)
        slice_advance(rest, template_end + 1);
    if (is_variable(word))
        read_variable(run, word, rest, expression);
    else if (slice_is(word, "decltype"))
        read_typed(rest, expression);
    else if (is_digit(word.ptr[0]))
        expression->number = word;
    else if (slice_starts(*rest, "("))
        add_operator(expression, word);
    else
        expression->reads_index |= is_digit(slice_end(word)[-1]) && strchr("xyzr", word.ptr[0]);
}

static bool is_sign(char c)
{
    return slice_has_byte(SLICE("+-*/%<>=!&|^~?"), c);
}

static struct expression read_expression(struct run *run, struct slice rest)
{
    struct expression expression = {.value = {COMPUTED_OPERATION, .origin = run->frame.origin},
                                    .label = {.arena = run->arena},
                                    .number = SLICE("")};
    struct slice shape;
    while (rest.len > 0) {
        if (is_word(rest.ptr[0]))
            read_word(run, &rest, &expression);
        else if (is_sign(rest.ptr[0]))
            add_operator(&expression, slice_take(&rest, is_sign));
        else if (rest.ptr[0] != '[' || !scan_group(&rest, &shape))
            slice_advance(&rest, 1);
    }
    return expression;
}

/* Triton keeps the axis that it reduces: tl.sum(tmp5, 1)[:, None]. */
static const struct route *route_of(struct run *run, const struct expression *expression,
                                    struct slice label, struct slice text)
{
    const bool reduces =
        slice_contains(text, ")[:, ") || slice_contains(text, "promote_to_tensor(");
    struct route route = {reduces ? ROUTE_REDUCTION : ROUTE_OPERATION, label};
    memcpy(route.from, expression->routes, sizeof route.from);
    if (expression->value.count > 0)
        return add_route(run, route);
    /* A counter or a size that is used as a value is like a load from a table of all numbers. */
    return !expression->reads_index && !slice_contains(text, "ks")
               ? NULL
               : add_route(run,
                           (struct route){ROUTE_LOAD, SLICE("index"),
                                          .index = slice_upto(text, slice_find(text, ".to("))});
}

static uint32_t value_of(struct run *run, struct slice text)
{
    struct expression expression = read_expression(run, text);
    struct computed value = expression.value;
    value.label =
        slice_starts(text, "1 / std::sqrt(") ? SLICE("rsqrt") : buf_slice(&expression.label);
    /* blendv(no, yes, condition) is condition ? yes : no. */
    const struct expression read = expression;
    for (uint32_t k = 0; value.count == 3 && slice_contains(text, "::blendv(") && k < 3; k++) {
        expression.routes[k] = read.routes[2 - k];
        value.operands[k] = expression.value.operands[2 - k];
        value.operand_lines[k] = expression.value.operand_lines[2 - k];
    }
    /* Triton masks what it reduces: tl.where(r0_mask, tmp3, 0). */
    const bool masks = slice_starts(text, "tl.where(") && !slice_starts(text, "tl.where(tmp");
    if (value.count > 0 && (value.label.len == 0 || masks || expression.accumulates)) {
        run->route = expression.routes[0];
        return value.operands[0];
    }
    run->route = route_of(run, &expression, value.label, text);
    if (value.count == 0) {
        value.kind = expression.reads_index ? COMPUTED_GIVEN : COMPUTED_CONSTANT;
        value.label = expression.reads_index ? SLICE("index") : expression.number;
    }
    return computation_add(run->arena, run->computation, value);
}

/* Of the lines that write a C++ accumulator, only one that reads something else computes. */
static uint32_t reduction_of(struct run *run, const struct cell *accumulator, struct slice text)
{
    static const char *const kinds[] = {"welford", "argmax", "argmin", "max", "min", " * ", ""};
    struct expression expression = {.value = {COMPUTED_OPERATION, .origin = run->frame.origin}};
    struct slice rest = text;
    run->route = NULL;
    for (struct slice name; (name = next_variable(&rest)).len > 0;) {
        const struct cell *cell = cell_of(run, name);
        if (cell != accumulator)
            add_operand(&expression, cell, cell->route);
        else
            run->route = cell->route;
    }
    if (expression.value.count == 0)
        return accumulator->value;
    size_t kind = 0;
    while (kinds[kind][0] && !slice_contains(text, kinds[kind]))
        kind++;
    expression.value.label = arena_printf(run->arena, "reduce %s", kinds[kind]);
    run->route = add_route(run, (struct route){ROUTE_REDUCTION,
                                               expression.value.label,
                                               {expression.routes[0], run->route}});
    return computation_add(run->arena, run->computation, expression.value);
}

/* What a buffer holds once the tail of a loop has stored `stored` in it. */
static struct cell join_tail(struct run *run, struct slice pointer, struct cell stored)
{
    for (size_t i = 0; i < run->undone.len && stored.value != NONE; i++) {
        const struct cell before = run->undone.at[i].before;
        if (slice_equal(run->undone.at[i].pointer, pointer) && before.value != NONE) {
            const struct computed either = {
                COMPUTED_EITHER, SLICE(""), stored.written, 2, {stored.value, before.value}};
            const struct route both = {.from = {stored.route, before.route},
                                       .reach = stored.route->reach};
            return (struct cell){computation_add(run->arena, run->computation, either),
                                 stored.written, add_route(run, both)};
        }
    }
    return stored;
}

/* `target` starts with a variable, and its index may follow. */
static void put_value(struct run *run, struct slice target, uint32_t value)
{
    const struct slice name = next_variable(&target);
    struct cell *cell = cell_of(run, name);
    if (is_pointer(name))
        VEC_PUSH(run->arena, run->overwrites, (struct overwrite){name, cell, *cell});
    const struct slice index = take_index(name, &target);
    const struct route *route =
        note_access(run, name, index, (struct cell){value, .route = run->route}, true);
    note_gathers(run, is_pointer(name) ? index : SLICE(""), NULL);
    *cell = join_tail(run, name, (struct cell){value, run->frame.origin, route});
}

static void assign(struct run *run, struct slice target, struct slice text)
{
    const struct slice name = next_variable((struct slice[]){target});
    const bool starts_sum = slice_starts(name, "_tmp") && slice_starts(text, "tl.full(");
    run->route = NULL;
    put_value(run, target,
              starts_sum                        ? NONE
              : slice_contains(name, "tmp_acc") ? reduction_of(run, cell_of(run, name), text)
                                                : value_of(run, text));
}

/* transpose_mxn<float,static_cast<int64_t>(8),...>(source, its row stride, target, its row stride)
 */
static void run_transposition(struct run *run, struct slice text)
{
    struct slice source, target;
    for (size_t open = 1; open > 0 && text.len > 0; slice_advance(&text, 1))
        open = open + (text.ptr[0] == '<') - (text.ptr[0] == '>');
    if (slice_eat(&text, "(") && slice_eat_suffix(&text, ")") &&
        scan_next_part(&text, ',', &source) && scan_next_part(&text, ',', &run->row_stride) &&
        scan_next_part(&text, ',', &target)) {
        const uint32_t value = value_of(run, source);
        run->row_stride = text;
        put_value(run, target, value);
    }
    run->row_stride = SLICE("");
}

static void run_assignment(struct run *run, struct slice targets, struct slice text)
{
    struct slice rest = targets;
    const struct slice name = next_variable(&rest);
    if (name.len == 0) {
        const struct index_reach reach = code_scope_reach(run->scope, text);
        code_scope_entry(run->scope, slice_take_last(&targets, is_word))->reach = reach;
    } else if (text.len == 0 || (slice_starts(text, "[&]") && !slice_contains(text, "return "))) {
        VEC_PUSH(run->arena, run->lambdas, cell_of(run, name));
    } else if (is_pointer(name) && rest.len == 0) {
        struct cell *cell = code_scope_cell(run->scope, text);
        code_scope_entry(run->scope, name)->cell = cell;
    } else {
        for (struct slice target; scan_next_part(&targets, ',', &target);)
            assign(run, target, text);
    }
}

/* The tail of a vectorised loop computes the same again, from what the buffers held before. */
static void begin_loop(struct run *run, bool is_tail)
{
    if (!is_tail || run->overwrites.len > 0)
        run->undone.len = 0;
    while (is_tail && run->overwrites.len > 0) {
        const struct overwrite last = run->overwrites.at[--run->overwrites.len];
        VEC_PUSH(run->arena, run->undone, (struct overwrite){last.pointer, last.cell, *last.cell});
        *last.cell = last.before;
    }
    run->overwrites.len = 0;
}

static void count_up(struct run *run, struct slice counter, struct slice start, struct slice end)
{
    const struct index_reach from = code_scope_reach(run->scope, start),
                             to = code_scope_reach(run->scope, end);
    code_scope_entry(run->scope, counter)->reach =
        !reach_is_known(from) ? from
        : !reach_is_known(to) ? to
                              : (struct index_reach){from.low, to.high - 1};
}

/* for(int64_t x0=0; x0<8; x0+=1). A counter stands for all that it covers together with its tail
 * and with the counter inside its tiles, which so adds nothing. */
static void run_for(struct run *run, struct slice text)
{
    struct slice start, counter, bound;
    if (!slice_cut(text, ";", &start, &text) || !slice_cut(text, "<", &counter, &bound) ||
        !slice_cut(start, "=", &text, &start))
        return;
    counter = slice_trim(counter);
    begin_loop(run, !slice_ends(start, "(0L)") && !slice_ends(start, "0"));
    if (slice_ends(counter, "_inner")) {
        count_up(run, counter, SLICE("0"), SLICE("1"));
        return;
    }
    run->tile_row = 0;
    count_up(run, counter, slice_ends(counter, "_tail") ? SLICE("0") : start,
             slice_upto(bound, scan_until(bound, ";")));
}

/* xindex = xoffset + tl.arange(0, XBLOCK) ends below xnumel. */
static bool run_range(struct run *run, struct slice target, struct slice text)
{
    if (!slice_eat_suffix(&target, "index") ||
        !(slice_has_byte(text, '+') || slice_has_byte(text, '(')))
        return false;
    count_up(run, arena_join(run->arena, target, "", SLICE("index")), SLICE("0"),
             arena_join(run->arena, target, "", SLICE("numel")));
    return true;
}

static void run_line(struct run *run, struct slice text)
{
    const size_t equals = scan_until(text, "=");
    struct slice left, right, source, target;
    if (slice_starts(text, "for")) {
        run_for(run, text);
    } else if (slice_starts(text, "if")) {
        begin_loop(run, slice_contains(text, "C10_UNLIKELY"));
        run->tile_row = 0;
    } else if (slice_eat(&text, "return ") && run->lambdas.len > 0) {
        const uint32_t value = value_of(run, text);
        *run->lambdas.at[--run->lambdas.len] = (struct cell){value, run->frame.origin, run->route};
    } else if (slice_starts(slice_from(text, equals), "= ") || equals + 1 == text.len) {
        left = slice_trim_right(slice_upto(text, equals));
        right = slice_from(text, equals + 2);
        if (!run_range(run, left, right))
            run_assignment(run, left, right);
    } else if (slice_eat(&text, "tl.store(") || slice_eat(&text, "tl.atomic_add(") ||
               slice_eat(&text, "atomic_add(")) {
        if (scan_next_part(&text, ',', &target) && scan_next_part(&text, ',', &source))
            assign(run, target, source);
    } else if (slice_cut(text, ".store(", &source, &target)) {
        assign(run, target, source);
    } else if (slice_cut(text, "transpose_mxn<", &left, &right)) {
        run_transposition(run, right);
    }
}

/* The parameters may stand on several lines. Returns how many arguments are bound. */
static size_t bind(struct run *run, struct slice parameters, const struct scope_entry *arguments,
                   size_t count)
{
    size_t bound = 0;
    parameters = slice_upto(parameters, scan_until(parameters, ""));
    for (struct slice name; bound < count && scan_next_part(&parameters, ',', &name); bound++)
        *code_scope_entry(run->scope, slice_take_last(&name, is_word)) = arguments[bound];
    return bound;
}

void computation_run_kernel(struct arena *arena, struct computation *computation,
                            const struct kernel *kernel, uint32_t launch,
                            const struct scope_entry *arguments, size_t count)
{
    struct code_scope *scope = ARENA_NEW(arena, struct code_scope, 1);
    scope->names.arena = arena;
    struct run run = {
        arena,
        computation,
        scope,
        {arena, computation, scope, kernel, {.arena = arena}, .origin.launch = launch}};
    size_t bound = 0;
    bool in_parameters = false, in_body = false;
    for (size_t i = 1; i < kernel->lines.len; i++) {
        struct slice text = slice_trim_endings(slice_trim(kernel->lines.at[i].text), ";"), before;
        run.frame.origin.line = kernel->lines.at[i].number;
        if ((slice_starts(text, "def ") || slice_starts(text, "extern \"C\"")) &&
            slice_cut(text, "(", &before, &text)) {
            in_parameters = in_body = true;
            bound = 0;
        }
        in_body &= !slice_starts(text, "@") && !slice_starts(text, "'''");
        run.frame.next = i + 1;
        if (in_body && !in_parameters)
            frame_read_line(&run.frame, text);
        if (in_parameters)
            bound += bind(&run, text, arguments + bound, count - bound);
        else
            run_line(&run, text);
        in_parameters &= slice_ends(text, ",");
    }
}
