/* The frame of a kernel: its loops and guards, or its ranges and masks. A split writes those anew,
 * so the other side is no measure for them. Each is checked to visit every element once, and what
 * is left of it is the formula of each counter. */
#include "compare/digest/kernel_run.h"

#include "base/syntax/scan.h"

/* Triton goes without a mask where each block size that it may choose divides the length. */
enum { LARGEST_BLOCK = 1024 };

static struct formula number_of(const struct kernel_run *run, struct slice text)
{
    return code_scope_formula(&run->scope, text);
}

static void define(struct kernel_run *run, struct code_block *block, struct slice name,
                   struct formula number)
{
    code_scope_define(&run->scope, name, (struct scope_entry){NULL, number, .block = block->id});
    if (number.loops)
        block->trail = trail_add(run->arena, run->origin, block->trail, NULL);
}

static struct loop *loop_named(struct code_block *block, struct slice name)
{
    for (size_t i = block->depth; i-- > 0;)
        if (slice_equal(block->loops[i].name, name))
            return &block->loops[i];
    return NULL;
}

static struct formula whole_steps(struct formula length, struct formula step)
{
    return formula_apply(length, '-', formula_apply(length, '%', step));
}

/* NULL if it is nested too deeply, or its length is unknown. */
static struct loop *add_loop(struct code_block *block, struct slice name, struct formula length)
{
    if (block->depth == MOST_LOOPS || !length.is_known || length.loops)
        return NULL;
    const struct formula outer = formula_position(block->steps), one = formula_literal(1);
    block->steps = formula_apply(block->steps, '*', length);
    struct formula counter =
        formula_apply(formula_position(block->steps), '-', formula_apply(length, '*', outer));
    counter.loops = (uint8_t)(1U << block->depth);
    block->loops[block->depth] =
        (struct loop){name, length, counter, one, formula_literal(0), one, one};
    return &block->loops[block->depth++];
}

const struct loop *vector_loop(const struct code_block *block, const struct loop *inner)
{
    for (size_t i = inner ? (size_t)(inner - block->loops) : block->depth; i-- > 0;)
        if (block->loops[i].is_vector)
            return &block->loops[i];
    return NULL;
}

struct formula block_share(const struct code_block *block)
{
    struct formula share = formula_literal(1);
    for (size_t i = 0; i < block->depth; i++)
        share = formula_apply(share, '*', block->loops[i].share);
    return share;
}

static enum fit fit_if(bool fits)
{
    return fits ? FITS : DOES_NOT_FIT;
}

/* C++ */

static bool has_one_counter(const struct holes *holes)
{
    return slice_equal(holes->at[0], holes->at[2]) && slice_equal(holes->at[0], holes->at[4]);
}

/* The counter of a vectorised loop is at the start of a vector. A vector access adds the lane. */
static enum fit opens_loop(struct kernel_run *run, const struct holes *holes)
{
    const struct formula step = number_of(run, holes->at[5]);
    struct loop *loop = has_one_counter(holes) && formula_is(number_of(run, holes->at[1]), 0) &&
                                step.is_literal && is_power_of_two(step.value)
                            ? add_loop(&run->next, holes->at[0], number_of(run, holes->at[3]))
                            : NULL;
    if (!loop)
        return NO_FRAME;
    loop->step = loop->lanes = step;
    loop->is_vector = step.value > 1;
    if (loop->is_vector)
        loop->lane = formula_position(formula_symbol(hash_mix(loop->counter.value, step.value)));
    if (!formulas_agree(whole_steps(loop->length, step), loop->length))
        loop->share = formula_literal(0);
    define(run, &run->next, loop->name, formula_apply(loop->counter, '-', loop->lane));
    return FITS;
}

/* x0_inner walks the lanes of x0, and x0_tail the elements that its guard lets through. */
static enum fit opens_inner_loop(struct kernel_run *run, const struct holes *holes)
{
    struct slice name = holes->at[0];
    const bool is_tail = slice_eat_suffix(&name, "_tail");
    struct loop *outer =
        is_tail || slice_eat_suffix(&name, "_inner") ? loop_named(&run->next, name) : NULL;
    if (!outer || !has_one_counter(holes))
        return NO_FRAME;
    outer->is_vector = false;
    struct formula number = is_tail ? outer->counter : outer->lane;
    number.loops = outer->counter.loops;
    define(run, &run->next, holes->at[0], number);
    const struct formula start =
        is_tail ? whole_steps(outer->length, outer->step) : formula_literal(0);
    return fit_if(
        formulas_agree(number_of(run, holes->at[1]), start) &&
        formulas_agree(number_of(run, holes->at[3]), formula_apply(start, '+', outer->lanes)));
}

/* A guard lets through the whole vectors of a loop, or else the rest. A wrong one is taken for the
 * part that it is more like, so that it casts no doubt on the lines under it. */
static bool guard_loop(struct loop *loop, struct formula start, struct formula end)
{
    const struct formula whole = whole_steps(loop->length, loop->step);
    const struct formula rest = formula_apply(loop->length, '-', whole), one = formula_literal(1);
    /* Any number will do for the share of the whole vectors, if it is this loop's own. */
    const struct formula body = formula_is(rest, 0)    ? one
                                : formula_is(whole, 0) ? formula_literal(0)
                                                       : loop->lane;
    const bool is_tail =
        !formula_is(rest, 0) && (formulas_agree(start, whole) || formulas_agree(end, loop->length));
    loop->lanes = is_tail ? rest : loop->step;
    loop->share = is_tail ? formula_apply(one, '-', body) : body;
    return formulas_agree(start, is_tail ? whole : formula_literal(0)) &&
           formulas_agree(end, is_tail ? loop->length : whole);
}

static enum fit guards_loops(struct kernel_run *run, const struct holes *holes)
{
    bool fits = true, is_first = true;
    struct holes from, to;
    for (struct slice rest = holes->at[1], first, second; rest.len > 0;) {
        if (!slice_cut(rest, " && ", &first, &second))
            return NO_FRAME;
        if (!slice_cut(second, " && ", &second, &rest))
            rest.len = 0;
        if (!form_matches("%w >= %t", first, &from) || !form_matches("%w < %t", second, &to) ||
            !slice_equal(from.at[0], to.at[0]) || !loop_named(&run->next, to.at[0]))
            return NO_FRAME;
        const struct formula start = number_of(run, from.at[1]);
        fits &= guard_loop(loop_named(&run->next, to.at[0]), start, number_of(run, to.at[1]));
        is_first &= formula_is(start, 0);
    }
    return fit_if(fits && slice_is(holes->at[0], is_first ? "LIKELY" : "UNLIKELY"));
}

/* Triton */

/* Of the range at hand: xnumel for "numel". */
static struct slice part_name(struct kernel_run *run, const struct holes *holes, const char *part)
{
    return arena_join(run->arena, holes->prefix, part, SLICE(""));
}

static struct formula length_of(struct kernel_run *run, const struct holes *holes)
{
    return number_of(run, part_name(run, holes, "numel"));
}

static bool is_defined(struct kernel_run *run, const struct holes *holes, const char *part)
{
    return number_of(run, part_name(run, holes, part)).is_known;
}

/* The launch's number sizes the grid, and this one the mask. */
static enum fit sets_length(struct kernel_run *run, const struct holes *holes)
{
    return fit_if(formulas_agree(length_of(run, holes), number_of(run, holes->at[0])));
}

static enum fit sets_block(struct kernel_run *run, const struct holes *holes)
{
    const struct formula block = number_of(run, holes->at[0]), length = length_of(run, holes);
    if (holes->prefix.ptr[0] != 'r')
        return fit_if(run->has_blocks_of_one = formula_is(block, 1));
    run->reduction_block = block;
    return fit_if(block.is_literal && length.is_literal && is_power_of_two(block.value) &&
                  block.value >= length.value && block.value / 2 < length.value);
}

static enum fit sets_offset(struct kernel_run *run, const struct holes *holes)
{
    struct code_block *block = holes->prefix.ptr[0] == 'r' ? &run->next : run->block;
    define(run, block, part_name(run, holes, "offset"), formula_symbol(hash_bytes(holes->prefix)));
    return holes->count == 0 ? FITS
                             : fit_if(slice_is(holes->at[0], holes->prefix.ptr[0] == 'x'   ? "0"
                                                             : holes->prefix.ptr[0] == 'y' ? "1"
                                                                                           : "2"));
}

/* Each range has an axis of the block to itself, and that of a reduction is the last. */
static enum fit takes_axis(struct kernel_run *run, const struct holes *holes)
{
    static const char *const layouts[] = {"x[:] r[:] ", "x[:, None] r[None, :] ",
                                          "y[:, None] x[None, :] ", "y[None, :] x[:, None] "};
    buf_printf(&run->layout, "%c[%.*s] ", holes->prefix.ptr[0],
               SLICE_ARGS(holes->count > 0 ? holes->at[0] : SLICE(":")));
    bool fits = false;
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        fits |= slice_starts_slice(slice_of(layouts[i]), buf_slice(&run->layout));
    return fit_if(fits);
}

static enum fit sets_base(struct kernel_run *run, const struct holes *holes)
{
    define(run, run->block, part_name(run, holes, "base"), formula_symbol(0));
    return takes_axis(run, holes);
}

static bool add_range(struct kernel_run *run, const struct holes *holes)
{
    const struct slice name = part_name(run, holes, "index");
    struct loop *loop = add_loop(run->block, part_name(run, holes, "mask"), length_of(run, holes));
    if (!loop)
        return false;
    loop->needs_mask = true;
    define(run, run->block, name, loop->counter);
    return true;
}

static enum fit opens_range(struct kernel_run *run, const struct holes *holes)
{
    const bool fits = add_range(run, holes) && is_defined(run, holes, "offset");
    return fit_if(takes_axis(run, holes) == FITS && fits);
}

static enum fit opens_only_block(struct kernel_run *run, const struct holes *holes)
{
    const bool fits = add_range(run, holes) && holes->prefix.ptr[0] == 'r';
    return fit_if(takes_axis(run, holes) == FITS && fits && run->reduction_block.is_known);
}

static enum fit steps_range(struct kernel_run *run, const struct holes *holes)
{
    return fit_if(add_range(run, holes) && is_defined(run, holes, "base") &&
                  is_defined(run, holes, "offset") && !run->reduction_block.is_known);
}

/* In an operation, a mask stands for the steps of its range and of those around it. */
static enum fit sets_mask(struct kernel_run *run, const struct holes *holes)
{
    const struct slice name = part_name(run, holes, "mask");
    define(run, run->block, name, run->block->steps);
    return fit_if(loop_named(run->block, name));
}

static enum fit waives_mask(struct kernel_run *run, const struct holes *holes)
{
    struct loop *loop = loop_named(run->block, part_name(run, holes, "mask"));
    if (sets_mask(run, holes) != FITS)
        return DOES_NOT_FIT;
    loop->needs_mask = false;
    const bool is_one_block = holes->prefix.ptr[0] == 'r'
                                  ? formulas_agree(loop->length, run->reduction_block)
                                  : run->has_blocks_of_one || formula_is(loop->length, 1);
    bool is_shape = true;
    for (size_t i = 0; i < holes->count; i++)
        for (struct slice rest = holes->at[i], part; scan_next_part(&rest, ',', &part);)
            is_shape &= slice_among(part, ": None XBLOCK YBLOCK ZBLOCK RBLOCK R0_BLOCK");
    return fit_if(
        is_shape &&
        (is_one_block ||
         formula_is(formula_apply(loop->length, '%', formula_literal(LARGEST_BLOCK)), 0)));
}

/* x1 = xindex // 20. A wrong one shows in the indices that read it. */
static enum fit names_counter(struct kernel_run *run, const struct holes *holes)
{
    const struct slice name = holes->at[0];
    const struct formula number = number_of(run, holes->at[1]);
    if (!number.loops || name.len < 2 || !strchr("xyzr", name.ptr[0]) ||
        !is_digit(slice_end(name)[-1]))
        return NO_FRAME;
    define(run, run->block, name, number);
    return FITS;
}

static const struct frame_form {
    const char *form;
    enum fit (*read)(struct kernel_run *run, const struct holes *holes); /* NULL: it always fits */
} cpp_forms[] = {
    {"#pragma GCC ivdep", NULL},
    {"for(int64_t %w=%t; %w<%t; %w+=%t)", opens_loop},
    {"for (long %w = %t; %w < %t; %w++)", opens_inner_loop},
    {"for (int64_t %w = %t; %w < %t; %w++)", opens_inner_loop},
    {"if(C10_%w(%t))", guards_loops},
    {NULL, NULL},
};

static const struct frame_form triton_forms[] = {
    {"rnumel = r0_numel", NULL},
    {"RBLOCK: tl.constexpr = R0_BLOCK", NULL},
    {"rbase = r0_base", NULL},
    {"roffset = r0_offset", NULL},
    {"rindex = r0_index", NULL},
    {"r0_offset = 0", NULL},
    {"%pnumel = %t", sets_length},
    {"%PBLOCK: tl.constexpr = %t", sets_block},
    {"%poffset = tl.program_id(%w) * %PBLOCK", sets_offset},
    {"%poffset = (tl.program_id(%w) + tl.program_id(2) * tl.num_programs(1)) * %PBLOCK",
     sets_offset},
    {"for %poffset in range(0, %pnumel, %PBLOCK):", sets_offset},
    {"for %poffset in tl.range(0, %pnumel, %PBLOCK):", sets_offset},
    {"%pbase = tl.arange(0, %PBLOCK)[%l]", sets_base},
    {"%pindex = %poffset + tl.arange(0, %PBLOCK)[%l]", opens_range},
    {"%pindex = tl.full([1], %poffset, tl.int32)", opens_range},
    {"%pindex = tl.arange(0, %PBLOCK)[%l]", opens_only_block},
    {"%pindex = %poffset + %pbase", steps_range},
    {"%pmask = %pindex < %pnumel", sets_mask},
    {"%pmask = tl.full([%l], True, tl.int1)[%l]", waives_mask},
    {"%pmask = tl.full([%l], True, tl.int1)", waives_mask},
    {"%w = %t", names_counter},
    {NULL, NULL},
};

enum fit frame_read(struct kernel_run *run, struct slice text)
{
    struct holes holes;
    for (const struct frame_form *row = run->is_cpp ? cpp_forms : triton_forms; row->form; row++)
        if (form_matches(row->form, text, &holes))
            return row->read ? row->read(run, &holes) : FITS;
    return NO_FRAME;
}
