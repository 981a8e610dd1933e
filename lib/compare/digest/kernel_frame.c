/* Accounts for the text of a kernel that its values leave out: loops, guards, masks, lanes and the
 * like. A split writes those anew, but only in the forms that are listed here, and with numbers
 * that follow from the loops around them. Anything else is an oddity, whether or not it does harm.
 */
#include "compare/digest/kernel_values.h"

#include "base/syntax/scan.h"

enum { MOST_HOLES = 8, MOST_COUNTERS = 64, MOST_LINES_AHEAD = 512 };
/* In bytes. Forms are tried at each token, so a longer line is an oddity as it stands. */
enum { LONGEST_LINE = 4096 };
/* Triton goes without a mask where each block size that it may choose divides the length. */
enum { LARGEST_BLOCK = 1024 };
enum { HAS_BODY = 1, HAS_TAIL = 2 };
enum { NO_NUMBER = -1 };

/* What stood in the holes of a form, in order. The prefix is not among them. */
struct holes {
    struct slice at[MOST_HOLES], prefix;
    size_t count;
};

static void note_oddity(struct kernel_frame *frame, struct slice key, uint32_t line)
{
    VEC_PUSH(frame->arena, frame->computation->oddities,
             (struct oddity){key, {frame->origin.launch, line}});
}

static int64_t number_of(struct kernel_frame *frame, struct slice text)
{
    const struct index_reach reach = code_scope_reach(frame->scope, slice_trim(text));
    return reach.low == reach.high ? reach.low : NO_NUMBER;
}

static int64_t number_named(struct kernel_frame *frame, struct slice prefix, const char *suffix)
{
    return number_of(frame, arena_join(frame->arena, prefix, suffix, SLICE("")));
}

/* Without a root it counts by itself. */
static struct counter *add_counter(struct kernel_frame *frame, struct counter counter)
{
    struct counter *added = ARENA_NEW(frame->arena, struct counter, 1);
    *added = counter;
    added->root = counter.root ? counter.root : added;
    added->divisor = counter.divisor > 0 ? counter.divisor : 1;
    added->at = counter.length - 1;
    added->depth = frame->depth;
    added->line = frame->origin.line;
    added->outer = frame->counters;
    added->rank = added->outer ? added->outer->rank + 1 : 0;
    if (added->rank < MOST_COUNTERS)
        frame->counters = added;
    return added;
}

/* The two sides name things differently, so a counter goes by its length and a size by its number.
 */
static void put_token(struct kernel_frame *frame, struct buf *key, struct slice token)
{
    const struct counter *counter =
        is_counter(token) ? counter_named(frame->counters, token) : NULL;
    if (counter)
        buf_printf(key, "<%lld>", (long long)counter->length);
    else if (slice_starts(token, "ks"))
        buf_printf(key, "%lld", (long long)number_of(frame, token));
    else
        buf_add(key, is_variable(token) ? SLICE("_") : token);
}

static struct slice take_token(struct slice *rest)
{
    return is_word(rest->ptr[0]) ? slice_take_word(rest, is_digit(rest->ptr[0]))
                                 : slice_advance(rest, 1);
}

/* A split casts among floating types, but rounds nothing to an integer. */
static bool is_integer_type(struct slice token)
{
    slice_eat(&token, "u");
    return slice_is(token, "bool") ||
           (slice_eat(&token, "int") && (token.len == 0 || is_digit(token.ptr[0])));
}

/* C++ */

static bool opens_loop(struct kernel_frame *frame, const struct holes *holes)
{
    const struct counter *loop =
        add_counter(frame, (struct counter){holes->at[0], .length = number_of(frame, holes->at[3]),
                                            .step = number_of(frame, holes->at[5])});
    return slice_equal(holes->at[0], holes->at[2]) && slice_equal(holes->at[0], holes->at[4]) &&
           number_of(frame, holes->at[1]) == 0 && loop->length >= 0 && is_power_of_two(loop->step);
}

/* x0_inner walks the lanes of x0, and x0_tail what its guard lets through. */
static bool opens_inner_loop(struct kernel_frame *frame, const struct holes *holes)
{
    struct slice name = holes->at[0];
    const bool is_tail = slice_eat_suffix(&name, "_tail");
    struct counter *outer = counter_named(frame->counters, slice_trim_endings(name, "_iner"));
    if (!outer)
        return false;
    add_counter(frame, is_tail ? (struct counter){holes->at[0], outer, .length = outer->length}
                               : (struct counter){holes->at[0], .length = 1});
    const int64_t start = is_tail ? outer->length - outer->lanes : 0;
    return slice_equal(holes->at[0], holes->at[2]) && slice_equal(holes->at[0], holes->at[4]) &&
           number_of(frame, holes->at[1]) == start &&
           number_of(frame, holes->at[3]) == start + outer->lanes;
}

static bool match(const char *form, struct slice *text, struct holes *holes);

/* A guard lets through the whole vectors of a loop, or else the rest. */
static bool guards_loops(struct kernel_frame *frame, const struct holes *holes)
{
    struct slice rest = holes->at[1];
    bool fits = slice_among(holes->at[0], "C10_LIKELY C10_UNLIKELY");
    for (struct holes range; match("%w >= %t && %w < %t&", &rest, &range) ||
                             match("%w >= %t && %w < %t", &rest, &range);
         slice_eat(&rest, "&")) {
        struct counter *loop = counter_named(frame->counters, range.at[0]);
        if (!loop || loop->step <= 0 || !slice_equal(range.at[0], range.at[2]))
            return false;
        const int64_t start = number_of(frame, range.at[1]), end = number_of(frame, range.at[3]),
                      whole = loop->length / loop->step * loop->step;
        const bool is_body = start == 0 && end == whole,
                   is_tail = start == whole && end == loop->length;
        loop->lanes = is_tail && !is_body ? end - start : loop->step;
        /* A wrong guard is no reason to doubt its loop too. */
        loop->guarded |= is_body ? HAS_BODY : is_tail ? HAS_TAIL : HAS_BODY | HAS_TAIL;
        fits &= is_body || is_tail;
    }
    return fits && rest.len == 0;
}

/* A loop that steps by vectors must have had a guard for each of its parts. */
static void close_loops(struct kernel_frame *frame)
{
    for (; frame->counters && frame->counters->depth >= frame->depth;
         frame->counters = frame->counters->outer) {
        const struct counter *loop = frame->counters;
        if (loop->step > 1 && ((loop->length >= loop->step && !(loop->guarded & HAS_BODY)) ||
                               (loop->length % loop->step > 0 && !(loop->guarded & HAS_TAIL))))
            note_oddity(frame, arena_printf(frame->arena, "step %lld", (long long)loop->step),
                        loop->line);
    }
}

/* Whether a loop has that many lanes here; with `whole`, in one step. */
static bool has_lanes(struct kernel_frame *frame, struct slice text, bool whole)
{
    const int64_t count = number_of(frame, text);
    for (const struct counter *loop = frame->counters; loop; loop = loop->outer)
        if (loop->step > 1 && count == (whole ? loop->step : loop->lanes))
            return true;
    return false;
}

static bool ends_in_lanes(struct kernel_frame *frame, const struct holes *holes)
{
    return has_lanes(frame, holes->at[holes->count - 1], false);
}

static bool ends_in_step(struct kernel_frame *frame, const struct holes *holes)
{
    return has_lanes(frame, holes->at[holes->count - 1], true);
}

static bool sizes_tile(struct kernel_frame *frame, const struct holes *holes)
{
    return has_lanes(frame, holes->at[0], true) && has_lanes(frame, holes->at[4], true) &&
           ends_in_step(frame, holes);
}

/* The holes are types, each with the number of registers that a vector of it fills. */
static bool counts_registers(struct kernel_frame *frame, const struct holes *holes)
{
    bool fits = true;
    for (size_t i = 0; i + 1 < holes->count; i += 2) {
        if (is_integer_type(holes->at[i]))
            note_oddity(frame, holes->at[i], frame->origin.line);
        fits &= is_power_of_two(number_of(frame, holes->at[i + 1]));
    }
    return fits;
}

static bool sizes_local_buffer(struct kernel_frame *frame, const struct holes *holes)
{
    frame->local_size = number_of(frame, holes->at[3]);
    return frame->local_size > 0;
}

/* The first two holes are a pointer and its index. Where an index leads is judged with the values,
 * so one that cannot be computed is an oddity of its own. */
static bool indexes(struct kernel_frame *frame, const struct holes *holes)
{
    bool fits = true;
    struct buf key = {.arena = frame->arena};
    for (struct slice rest = holes->at[1]; rest.len > 0;) {
        const struct slice token = take_token(&rest);
        fits &= !is_counter(token) || counter_named(frame->counters, token);
        put_token(frame, &key, token);
    }
    const struct index_reach reach = code_scope_reach(frame->scope, holes->at[1]);
    if (!reach_is_known(reach))
        note_oddity(frame, buf_slice(&key), frame->origin.line);
    return fits && (!slice_starts(holes->at[0], "local_buffer") || reach.high < frame->local_size);
}

/* A store writes a new element at each step of its loops, and leaves no gaps. One that does not,
 * such as a part of a concatenation, is an oddity by its numbers. */
static void note_gaps(struct kernel_frame *frame, const struct holes *holes)
{
    const struct index_reach reach = code_scope_reach(frame->scope, holes->at[1]);
    double steps = 1;
    for (const struct counter *loop = frame->counters; loop; loop = loop->outer)
        if (loop->root == loop && counter_named(frame->counters, loop->name) == loop &&
            (loop->name.ptr[0] != 'r' || slice_has_byte(holes->at[1], 'r')))
            steps *= (double)loop->length;
    const double elements = (double)(reach.high - reach.low + 1);
    if (slice_contains(holes->at[0], "_ptr") && reach_is_known(reach) && steps != elements)
        note_oddity(frame, arena_printf(frame->arena, "%.0f of %.0f", steps, elements),
                    frame->origin.line);
}

static bool stores(struct kernel_frame *frame, const struct holes *holes)
{
    note_gaps(frame, holes);
    return indexes(frame, holes);
}

static bool stores_lanes(struct kernel_frame *frame, const struct holes *holes)
{
    return stores(frame, holes) && ends_in_lanes(frame, holes);
}

static bool indexes_lanes(struct kernel_frame *frame, const struct holes *holes)
{
    return indexes(frame, holes) && ends_in_lanes(frame, holes);
}

/* Only a tile has room for a whole vector in a tail. */
static bool stores_vector(struct kernel_frame *frame, const struct holes *holes)
{
    bool is_whole = !is_pointer(holes->at[0]);
    for (const struct counter *loop = frame->counters; loop; loop = loop->outer)
        is_whole |= loop->step > 1 && loop->lanes == loop->step;
    return stores(frame, holes) && is_whole;
}

static bool transposes_lanes(struct kernel_frame *frame, const struct holes *holes)
{
    return has_lanes(frame, holes->at[1], false) && has_lanes(frame, holes->at[2], false);
}

static bool stores_tile(struct kernel_frame *frame, const struct holes *holes)
{
    return stores(frame, &(struct holes){{holes->at[2], holes->at[3]}, .count = 2});
}

/* Reductions */

/* The value that a reduction starts from, and that it gives to the lanes that are masked. */
static const char *neutral_of(struct slice line)
{
    return slice_contains(line, "max")                                   ? "-inf"
           : slice_contains(line, "min")                                 ? "inf"
           : slice_contains(line, "prod") || slice_contains(line, " * ") ? "1"
                                                                         : "0";
}

/* That of the first line ahead which reads `name`, or "". */
static const char *neutral_ahead(const struct kernel_frame *frame, struct slice name)
{
    const struct lines lines = frame->kernel->lines;
    for (size_t i = frame->next; i < smaller(lines.len, frame->next + MOST_LINES_AHEAD); i++) {
        struct slice target, text = SLICE("");
        slice_cut(lines.at[i].text, " = ", &target, &text);
        for (struct slice rest = text; rest.len > 0;) {
            struct slice token = take_token(&rest);
            if (slice_eat_slice(&token, name) && (token.len == 0 || slice_is(token, "_vec")))
                return neutral_of(text);
        }
    }
    return "";
}

static const char **neutral_for(struct kernel_frame *frame, struct slice accumulator)
{
    slice_eat_suffix(&accumulator, "_vec");
    const uint32_t id = intern_borrow(&frame->accumulators, accumulator);
    if (id == frame->neutrals.len)
        VEC_PUSH(frame->arena, frame->neutrals, "");
    return &frame->neutrals.at[id];
}

/* The first hole is a variable, and the last what it is filled with. */
static bool fills(struct kernel_frame *frame, const struct holes *holes)
{
    struct slice fill = holes->at[holes->count - 1];
    if (slice_ends(fill, "::infinity()"))
        fill = slice_starts(fill, "-") ? SLICE("-inf") : SLICE("inf");
    slice_eat(&fill, "float(\"");
    slice_eat_suffix(&fill, "\")");
    const char **neutral = neutral_for(frame, holes->at[0]);
    *neutral = neutral_ahead(frame, holes->at[0]);
    return slice_is(fill, *neutral);
}

static bool fills_vector(struct kernel_frame *frame, const struct holes *holes)
{
    const bool is_wide = holes->count > 2;
    frame->registers = is_wide ? number_of(frame, holes->at[0]) : 1;
    return fills(frame,
                 &(struct holes){{holes->at[is_wide], holes->at[holes->count - 1]}, .count = 2});
}

static bool accumulates(struct kernel_frame *frame, const struct holes *holes)
{
    return slice_equal(holes->at[0], holes->at[1]) &&
           strcmp(*neutral_for(frame, holes->at[0]), neutral_of(frame->text)) == 0;
}

static bool accumulates_lanes(struct kernel_frame *frame, const struct holes *holes)
{
    return accumulates(frame, holes) && ends_in_lanes(frame, holes);
}

static bool sums_up_lanes(struct kernel_frame *frame, const struct holes *holes)
{
    return accumulates(frame, holes) && number_of(frame, holes->at[2]) == frame->registers &&
           slice_starts_slice(holes->at[holes->count - 1], holes->at[0]);
}

/* Triton */

static struct block_axis *axis_of(struct kernel_frame *frame, struct slice name)
{
    return &frame->axes[name.ptr[0] == 'r' ? 3 : name.ptr[0] - 'x'];
}

/* Of a subscript such as `None, :`: where `part` first stands, and how many parts it has. */
static struct block_axis place_in(struct slice subscript, const char *part)
{
    struct block_axis axis = {NO_NUMBER};
    for (struct slice each; scan_next_part(&subscript, ',', &each); axis.rank++)
        axis.place = axis.place == NO_NUMBER && slice_is(each, part) ? axis.rank : axis.place;
    return axis;
}

static bool takes_place(struct kernel_frame *frame, const struct holes *holes)
{
    const struct block_axis own = place_in(holes->count > 0 ? holes->at[0] : SLICE(":"), ":");
    bool fits = own.place != NO_NUMBER;
    for (size_t i = 0; i < COUNT_OF(frame->axes); i++)
        fits &= frame->axes[i].rank == 0 ||
                (frame->axes[i].rank == own.rank && frame->axes[i].place != own.place);
    *axis_of(frame, holes->prefix) = own;
    return fits;
}

static bool opens_range(struct kernel_frame *frame, const struct holes *holes)
{
    add_counter(frame, (struct counter){arena_join(frame->arena, holes->prefix, "", SLICE("index")),
                                        .length = number_named(frame, holes->prefix, "numel")});
    return holes->count == 0 || takes_place(frame, holes);
}

static struct counter *range_of(struct kernel_frame *frame, struct slice prefix)
{
    return counter_named(frame->counters, arena_join(frame->arena, prefix, "", SLICE("index")));
}

/* A counter is one digit of its range, so it goes into that without a remainder. The first digit
 * has no `modulus`. */
static bool add_digit(struct kernel_frame *frame, const struct holes *holes, int64_t divisor,
                      struct slice modulus)
{
    struct counter *range = range_of(frame, holes->prefix);
    if (!range || !is_counter(holes->at[0]) || holes->at[0].ptr[0] != holes->prefix.ptr[0])
        return false;
    const int64_t left =
        range->length > 0 && divisor > 0 ? (range->length + divisor - 1) / divisor : NO_NUMBER;
    const int64_t length = modulus.len > 0 ? number_of(frame, modulus) : left;
    add_counter(frame,
                (struct counter){holes->at[0], range, divisor, length < left ? length : left});
    return left > 0 && length > 0 && range->length % divisor == 0 && left % length == 0;
}

static bool takes_quotient(struct kernel_frame *frame, const struct holes *holes)
{
    return add_digit(frame, holes, holes->count > 1 ? number_of(frame, holes->at[1]) : 1,
                     holes->count > 2 ? holes->at[2] : SLICE(""));
}

static bool takes_remainder(struct kernel_frame *frame, const struct holes *holes)
{
    return add_digit(frame, holes, 1, holes->at[1]);
}

static bool is_as_launched(struct kernel_frame *frame, const struct holes *holes)
{
    const int64_t launched = number_named(frame, holes->prefix, "numel");
    return launched != NO_NUMBER && launched == number_of(frame, holes->at[0]);
}

static bool holds_range(struct kernel_frame *frame, const struct holes *holes)
{
    frame->block = number_of(frame, holes->at[0]);
    return is_power_of_two(frame->block) &&
           frame->block >= number_named(frame, SLICE("r0_"), "numel");
}

static bool needs_mask(struct kernel_frame *frame, const struct holes *holes)
{
    axis_of(frame, holes->prefix)->is_masked = true;
    return true;
}

static bool needs_no_mask(struct kernel_frame *frame, const struct holes *holes)
{
    const int64_t length = number_named(frame, holes->prefix, "numel");
    return length == 1 || length % LARGEST_BLOCK == 0 || frame->has_blocks_of_one ||
           (holes->prefix.ptr[0] == 'r' && length == frame->block);
}

static bool takes_blocks_of_one(struct kernel_frame *frame, const struct holes *holes)
{
    (void)holes;
    return frame->has_blocks_of_one = true;
}

/* Whether `mask` is a conjunction of masks, with those of all the counters in `index`. */
static bool covers(struct kernel_frame *frame, struct slice mask, struct slice index)
{
    bool has[COUNT_OF(frame->axes)] = {false};
    for (struct slice part; scan_next_part(&mask, '&', &part);) {
        if (slice_among(part, "xmask ymask zmask rmask r0_mask"))
            has[axis_of(frame, part) - frame->axes] = true;
        else if (!slice_is(part, "None") && !(is_identifier(part) && is_variable(part)))
            return false;
    }
    while (index.len > 0) {
        const struct slice token = take_token(&index);
        if (is_counter(token) && axis_of(frame, token)->is_masked &&
            !has[axis_of(frame, token) - frame->axes])
            return false;
    }
    return true;
}

static bool indexes_masked(struct kernel_frame *frame, const struct holes *holes)
{
    return indexes(frame, holes) &&
           covers(frame, holes->count > 2 ? holes->at[holes->count - 1] : SLICE(""), holes->at[1]);
}

static bool stores_masked(struct kernel_frame *frame, const struct holes *holes)
{
    note_gaps(frame, holes);
    return indexes_masked(frame, holes);
}

/* A where on a value is an operation. One on a mask prepares a reduction, or a step of one. */
static bool selects(struct kernel_frame *frame, const struct holes *holes)
{
    if (is_identifier(holes->at[1]) && is_variable(holes->at[1]))
        return is_identifier(holes->at[3]);
    return covers(frame, holes->at[1], SLICE("r0")) &&
           (slice_equal(holes->at[0], holes->at[3]) || fills(frame, holes));
}

static bool reduces(struct kernel_frame *frame, const struct holes *holes)
{
    const struct block_axis *axis = axis_of(frame, SLICE("r"));
    return axis->rank > 0 && number_of(frame, holes->at[2]) == axis->place &&
           (holes->count == 3 || place_in(holes->at[3], "None").place == axis->place);
}

/* A mask that a split stores comes back as bytes. */
static bool ends_load(struct kernel_frame *frame, const struct holes *holes)
{
    (void)holes;
    return slice_contains(frame->text, "= tl.load(");
}

static bool is_shape(struct kernel_frame *frame, const struct holes *holes)
{
    (void)frame;
    bool fits = true;
    for (struct slice rest = holes->at[holes->count - 1], size; scan_next_part(&rest, ',', &size);)
        fits &= slice_among(size, "1 XBLOCK YBLOCK ZBLOCK RBLOCK R0_BLOCK");
    return fits;
}

static bool starts_accumulator(struct kernel_frame *frame, const struct holes *holes)
{
    return is_shape(frame, &(struct holes){{holes->at[1]}, .count = 1}) && fills(frame, holes);
}

#define VECTOR "at::vec::Vectorized<float>"
#define ALL_LANES "at::vec::vec_reduce_all<float, %w>([](" VECTOR "& x, " VECTOR "& y) { return "

/* A form is a line or a part of one, without its casts to int64_t. Blanks are free. Its holes are
 *   %w  a word        %v  a variable        %a  an accumulator
 *   %t  any text up to the next sign of the form, or up to a comma; %l  the same with commas
 *   %p  the prefix of a Triton range, as x or r0_; %P  the same in capitals
 * and $ is the end of the line. */
static const struct form_row {
    const char *form;
    bool (*fits)(struct kernel_frame *frame, const struct holes *holes); /* or NULL, for always */
} cpp_forms[] = {
    {"std::atomic<int> inductor_cpu_integer_div_error{0}", NULL},
    {"inductor_cpu_integer_div_error_flag = &inductor_cpu_integer_div_error", NULL},
    {"inductor_cpu_integer_div_error_flag = nullptr", NULL},
    {"inductor_cpu_throw_if_integer_div_error(inductor_cpu_integer_div_error)", NULL},
    {"#pragma GCC %l", NULL},
    {"#pragma omp parallel %l", NULL},
    {"#pragma omp for %l", NULL},
    {"#pragma omp single", NULL},
    {"#pragma omp simd %l", NULL},
    {"int tid = omp_get_thread_num()", NULL},
    {"auto %v = in_out_%w$", NULL},
    {"std::unique_ptr<%w []> %w = std::make_unique<%w []>(%t)", sizes_local_buffer},
    {"%w* %v = %w.get()", NULL},
    {"for(int64_t %w=%t; %w<%t; %w+=%t)", opens_loop},
    {"for (long %w = %t; %w < %t; %w++)", opens_inner_loop},
    {"for (int64_t %w = %t; %w < %t; %w++)", opens_inner_loop},
    {"if(%w(%t))", guards_loops},
    {"alignas(std::max(std::size_t(%t), alignof(%w))) %w %v[%t*%t]", sizes_tile},
    {"__at_align__ std::array<%w, %t> tmpbuf", ends_in_step},
    {"transpose_mxn<%w,%t,%t,false>", transposes_lanes},
    {"loadu(%v + (%t), %t)", indexes_lanes},
    {"from(%v + (%t), %t)", indexes_lanes},
    {"store(%v + (%t), %t)", stores_lanes},
    {"store(%v + (%t))", stores_vector},
    {"tmpbuf.data(), %t)", ends_in_lanes},
    {"%v + (%t), %t, %v, %t)", indexes},
    {"(%v, %t, %v + (%t), %t)", stores_tile},
    {"%v + (%t)", indexes},
    {"%v[%t] = ", stores},
    {"%v[%t]", indexes},
    {"convert<%t,%w,%t,%w>", counts_registers},
    {"VectorizedN<%t,%w>", counts_registers},
    {"VecMask<%t,%w>", counts_registers},
    {"cast<%t,%w>", counts_registers},
    {"decltype(%v)(%w)", NULL},
    {"1 / std::sqrt(", NULL},
    {"float %a = %t", fills},
    {VECTOR " %a = " VECTOR "(%t)", fills_vector},
    {"at::vec::VectorizedN<float,%w> %a = at::vec::VectorizedN<float,%w>(%t)", fills_vector},
    {"%a = %a + %v", accumulates},
    {"%a = at::vec::maximum(%a, %v)", accumulates},
    {"%a = at::vec::minimum(%a, %v)", accumulates},
    {"%a = max_propagate_nan(%a, %v)", accumulates},
    {"%a = min_propagate_nan(%a, %v)", accumulates},
    {"%a = sum_masked_reduce(%a, %v, %t)", accumulates_lanes},
    {"%a = max_masked_reduce(%a, %v, %t)", accumulates_lanes},
    {"%a = min_masked_reduce(%a, %v, %t)", accumulates_lanes},
    {"%a = %a + " ALL_LANES "x + y; }, %a)", sums_up_lanes},
    {"%a = max_propagate_nan(%a, " ALL_LANES "at::vec::maximum(x, y); }, %a))", sums_up_lanes},
    {"%a = min_propagate_nan(%a, " ALL_LANES "at::vec::minimum(x, y); }, %a))", sums_up_lanes},
    {NULL, NULL},
};

static const struct form_row triton_forms[] = {
    {"rnumel = r0_numel", NULL},
    {"RBLOCK: tl.constexpr = R0_BLOCK", NULL},
    {"rbase = r0_base", NULL},
    {"roffset = r0_offset", NULL},
    {"rindex = r0_index", NULL},
    {"r0_offset = 0", NULL},
    {"%pnumel = %t", is_as_launched},
    {"XBLOCK: tl.constexpr = 1", takes_blocks_of_one},
    {"R0_BLOCK: tl.constexpr = %t", holds_range},
    {"xoffset = tl.program_id(0) * XBLOCK", NULL},
    {"yoffset = tl.program_id(1) * YBLOCK", NULL},
    {"yoffset = (tl.program_id(1) + tl.program_id(2) * tl.num_programs(1)) * YBLOCK", NULL},
    {"zoffset = tl.program_id(2) * ZBLOCK", NULL},
    {"for %poffset in range(0, %pnumel, %PBLOCK):", NULL},
    {"for %poffset in tl.range(0, %pnumel, %PBLOCK):", NULL},
    {"%pbase = tl.arange(0, %PBLOCK)[%l]", takes_place},
    {"%pindex = %poffset + tl.arange(0, %PBLOCK)[%l]", opens_range},
    {"%pindex = tl.arange(0, %PBLOCK)[%l]", opens_range},
    {"%pindex = %poffset + %pbase", opens_range},
    {"%pindex = tl.full([1], %poffset, tl.int32)", opens_range},
    {"%pmask = %pindex < %pnumel", needs_mask},
    {"%pmask = tl.full([%l], True, tl.int1)[%l]", needs_no_mask},
    {"%pmask = tl.full([%l], True, tl.int1)", needs_no_mask},
    {"%w = ((%pindex // %t) %% %t)", takes_quotient},
    {"%w = (%pindex %% %t)", takes_remainder},
    {"%w = %pindex // %t", takes_quotient},
    {"%w = %pindex", takes_quotient},
    {"tl.load(%v + (%l), %t", indexes_masked},
    {"tl.load(%v + (%l))", indexes_masked},
    {"tl.store(%v + (tl.full([%l], 0, tl.int32)%t), %v, None)", NULL},
    {"tl.store(%v + (%l), %v, %t)", stores_masked},
    {"tl.atomic_add(%v + (%l), %v, %t", indexes_masked},
    {", eviction_policy=%t", NULL},
    {", other=0.0)", NULL},
    {".to(tl.float32)", NULL},
    {".to(tl.int1)", ends_load},
    {"%a = tl.full([%l], %t, tl.float32)", starts_accumulator},
    {"%v = tl.where(%t, %v, %t)", selects},
    {"promote_to_tensor(%t(%v, %t))", reduces},
    {"%w(%v, %t)[%l]", reduces},
    {"tl.full(%v.shape, 0, %v.dtype)", NULL},
    {"tl.full(%v.shape, 0.0, %v.dtype)", NULL},
    {"tl.full([%l]", is_shape},
    {"tl.broadcast_to(%v, [%l])", is_shape},
    {NULL, NULL},
};

static bool take_prefix(struct slice *text, struct holes *holes, bool in_capitals)
{
    static const char *const prefixes[][2] = {
        {"x", "X"}, {"y", "Y"}, {"z", "Z"}, {"r0_", "R0_"}, {"r", "R"}};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if ((holes->prefix.len == 0 || slice_is(holes->prefix, prefixes[i][0])) &&
            slice_eat(text, prefixes[i][in_capitals])) {
            holes->prefix = slice_of(prefixes[i][0]);
            return true;
        }
    }
    return false;
}

/* `form` starts with the hole's letter. */
static bool take_hole(const char *form, struct slice *text, struct holes *holes)
{
    if (*form == 'p' || *form == 'P')
        return take_prefix(text, holes, *form == 'P');
    struct slice *hole = &holes->at[holes->count++];
    if (*form == 't' || *form == 'l') {
        const char stops[] = {',', form[1 + strspn(form + 1, " ")], '\0'};
        *hole = slice_trim(slice_advance(text, scan_until(*text, stops + (*form == 'l'))));
        return true;
    }
    *hole = slice_take_word(text, false);
    return *form == 'w'   ? hole->len > 0
           : *form == 'v' ? is_variable(*hole)
                          : slice_starts(*hole, "tmp_acc") || slice_starts(*hole, "_tmp");
}

/* Removes the form from the start of `text`, if it is there. */
static bool match(const char *form, struct slice *text, struct holes *holes)
{
    struct slice rest = *text;
    holes->count = holes->prefix.len = 0;
    for (; *form; form++) {
        rest = slice_trim_left(rest);
        if (*form == '%' && *++form != '%') {
            if (!take_hole(form, &rest, holes))
                return false;
        } else if (*form == '$') {
            if (rest.len > 0)
                return false;
        } else if (*form != ' ' && (rest.len == 0 || *slice_advance(&rest, 1).ptr != *form)) {
            return false;
        }
    }
    /* The 0 that ends a form is not the start of 0.5. */
    if (is_digit(form[-1]) && rest.len > 0 && is_word_or_dot(rest.ptr[0]))
        return false;
    *text = rest;
    return true;
}

/* The first form that `rest` starts with, which is removed; or NULL. */
static const struct form_row *take_form(const struct kernel_frame *frame, struct slice *rest,
                                        struct holes *holes)
{
    const struct form_row *row = frame->kernel->language == LANGUAGE_CPP ? cpp_forms : triton_forms;
    for (; row->form; row++)
        if ((row->form[0] == '%' ? is_word(rest->ptr[0]) : row->form[0] == rest->ptr[0]) &&
            match(row->form, rest, holes))
            return row;
    return NULL;
}

/* How much of a line the values account for. */
enum line_kind {
    LINE_OF_FRAME,    /* nothing */
    LINE_OF_VALUE,    /* its variables and operators */
    LINE_OF_CONSTANT, /* also its number */
};

static enum line_kind kind_of_line(struct slice text)
{
    if (slice_starts(text, "return ") || slice_contains(text, ".store(") ||
        slice_contains(text, "atomic_add(") || slice_contains(text, "transpose_mxn<"))
        return LINE_OF_VALUE;
    slice_eat(&text, "auto ");
    const struct slice target = slice_take_word(&text, false);
    if (!is_variable(target) || slice_contains(target, "tmp_acc"))
        return LINE_OF_FRAME;
    for (bool is_temporary = slice_starts(target, "tmp"); is_temporary;) {
        if (text.len == 0)
            return LINE_OF_CONSTANT;
        const struct slice token = take_token(&text);
        is_temporary = !is_variable(token) && !is_counter(token) && !slice_starts(token, "ks");
    }
    return LINE_OF_VALUE;
}

static bool is_left_over(struct slice token, enum line_kind kind)
{
    if (kind == LINE_OF_FRAME)
        return !slice_has_byte(SLICE("{};"), token.ptr[0]);
    return is_digit(token.ptr[0])
               ? kind != LINE_OF_CONSTANT
               : is_counter(token) || is_pointer(token) || slice_ends(token, "mask") ||
                     slice_among(token, "inf infinity nan quiet_NaN True False true false");
}

static struct slice without_index_casts(struct arena *arena, struct slice text)
{
    struct buf out = {.arena = arena};
    for (struct slice before;
         slice_cut(text, "static_cast<int64_t>", &before, &text) ||
         (!slice_contains(text, "tmp") && slice_cut(text, ".to(tl.int64)", &before, &text));)
        buf_add(&out, before);
    buf_add(&out, text);
    return buf_slice(&out);
}

void frame_read_line(struct kernel_frame *frame, struct slice text)
{
    if (text.len > LONGEST_LINE) {
        note_oddity(frame, text, frame->origin.line);
        return;
    }
    const bool is_cpp = frame->kernel->language == LANGUAGE_CPP;
    text = slice_upto(text, is_cpp && slice_starts(text, "//") ? 0 : text.len);
    frame->text = without_index_casts(frame->arena, is_cpp ? text : scan_without_comment(text));
    const enum line_kind kind = kind_of_line(frame->text);
    struct buf key = {.arena = frame->arena};
    bool is_odd = false;
    for (struct slice rest = frame->text; (rest = slice_trim_left(rest)).len > 0;) {
        struct holes holes;
        struct slice start = rest;
        const struct form_row *row = take_form(frame, &rest, &holes);
        if (row && (!row->fits || row->fits(frame, &holes)))
            continue;
        const struct slice token = take_token(&start);
        is_odd |= row || is_left_over(token, kind);
        put_token(frame, &key, token);
        if (kind == LINE_OF_VALUE && is_integer_type(token))
            note_oddity(frame, token, frame->origin.line);
        /* All of a form that does not fit goes into the key. */
        rest = row ? rest : start;
        while (start.len > rest.len)
            put_token(frame, &key, take_token(&start));
    }
    if (is_odd)
        note_oddity(frame, buf_slice(&key), frame->origin.line);
    frame->depth += is_cpp && slice_is(text, "{");
    if (is_cpp && slice_is(text, "}") && frame->depth > 0) {
        frame->depth--;
        close_loops(frame);
    }
}
