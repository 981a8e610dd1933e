/* The names of generated code, and the arithmetic of its indices. */
#include "compare/digest/kernel_values.h"

#include "base/syntax/scan.h"

#include <math.h>

enum { SOME_SIZE = 97, MOST_DEPTH = 32 };
/* In bytes. The counters of an index are compared in pairs, and Inductor writes a handful. */
enum { LONGEST_INDEX = 400 };

/* Beyond any tensor, and so small that no sum or difference of two overflows. */
static const double too_large = 1e15;
static const struct index_reach unknown = {1, 0};

struct scope_entry *code_scope_entry(struct code_scope *scope, struct slice name)
{
    const uint32_t id = intern_borrow(&scope->names, name);
    if (id == scope->entries.len)
        VEC_PUSH(scope->names.arena, scope->entries, (struct scope_entry){NULL, unknown});
    return &scope->entries.at[id];
}

struct cell *code_scope_cell(struct code_scope *scope, struct slice text)
{
    struct cell *cell = NULL;
    while (!cell && text.len > 0) {
        slice_take(&text, is_not_word);
        cell = code_scope_entry(scope, slice_take_word(&text, false))->cell;
    }
    return cell;
}

static struct index_reach scale(struct index_reach reach, int64_t factor)
{
    if (fabs((double)factor) * (fabs((double)reach.low) + fabs((double)reach.high)) > too_large)
        return unknown;
    return factor < 0 ? (struct index_reach){reach.high * factor, reach.low * factor}
                      : (struct index_reach){reach.low * factor, reach.high * factor};
}

/* A quotient ends with the last that is whole, or else 143 // 36 and 143 // 37 would agree. */
static struct index_reach divide(char sign, struct index_reach reach, int64_t by)
{
    const int64_t first = reach.low / by, whole = (reach.high + 1) / by - 1;
    if (sign == '/')
        return (struct index_reach){first, whole > first ? whole : first};
    return first == reach.high / by ? (struct index_reach){reach.low % by, reach.high % by}
                                    : (struct index_reach){0, by - 1};
}

static struct index_reach apply(char sign, struct index_reach a, struct index_reach b)
{
    if (!reach_is_known(a) || !reach_is_known(b))
        return unknown;
    if (sign == '+')
        return scale((struct index_reach){a.low + b.low, a.high + b.high}, 1);
    if (sign == '-')
        return scale((struct index_reach){a.low - b.high, a.high - b.low}, 1);
    if (sign == '*')
        return b.low == b.high ? scale(a, b.low) : a.low == a.high ? scale(b, a.low) : unknown;
    return a.low >= 0 && b.low == b.high && b.low > 0 ? divide(sign, a, b.low) : unknown;
}

static struct index_reach take_chain(struct code_scope *scope, struct slice *rest,
                                     const char *signs, int depth);

/* A dynamic size stands for the same number everywhere. */
static struct index_reach take_factor(struct code_scope *scope, struct slice *rest, int depth)
{
    *rest = slice_trim_left(*rest);
    slice_eat(rest, "static_cast<int64_t>");
    slice_eat(rest, "static_cast<long>");
    const bool divides = slice_eat(rest, "c10::div_floor_integer");
    if (depth < MOST_DEPTH && slice_eat(rest, "(")) {
        struct index_reach inside = take_chain(scope, rest, "+-", depth + 1);
        if (divides && slice_eat(rest, ","))
            inside = apply('/', inside, take_chain(scope, rest, "+-", depth + 1));
        return slice_eat(rest, ")") ? inside : unknown;
    }
    const struct slice word = slice_take_word(rest, false);
    uint32_t number = 0;
    if (word.len == 0)
        return unknown;
    if (slice_to_u32(slice_trim_endings(word, "L"), &number))
        return (struct index_reach){number, number};
    if (slice_starts(word, "s") && slice_to_u32(slice_from(word, 1), &number))
        return (struct index_reach){SOME_SIZE, SOME_SIZE};
    struct index_reach reach = code_scope_entry(scope, word)->reach;
    if (scope->stepped && reach_is_known(reach))
        reach.high = reach.low += slice_equal(word, *scope->stepped);
    return reach;
}

/* A sum of products, or a product of factors. */
static struct index_reach take_chain(struct code_scope *scope, struct slice *rest,
                                     const char *signs, int depth)
{
    struct index_reach result = {0, 0};
    for (char sign = slice_eat(rest, "-") ? '-' : '+';;) {
        const struct index_reach next = signs[0] == '+' ? take_chain(scope, rest, "*/%", depth)
                                                        : take_factor(scope, rest, depth);
        result = apply(sign, result, next);
        *rest = slice_trim_left(*rest);
        if (rest->len == 0 || !slice_has_byte(slice_of(signs), rest->ptr[0]))
            return result;
        sign = *slice_advance(rest, 1).ptr;
        slice_eat(rest, "/");
    }
}

struct index_reach code_scope_reach(struct code_scope *scope, struct slice expression)
{
    const struct index_reach reach = take_chain(scope, &expression, "+-", 0);
    return expression.len == 0 ? reach : unknown;
}

/* How far an index moves with the first step of one counter; 0 if that is unknown. */
static int64_t stride_of(struct code_scope *scope, struct slice index, struct slice counter)
{
    scope->stepped = &SLICE("");
    const struct index_reach start = code_scope_reach(scope, index);
    scope->stepped = &counter;
    const struct index_reach stride = apply('-', code_scope_reach(scope, index), start);
    scope->stepped = NULL;
    return reach_is_known(stride) ? stride.low : 0;
}

/* Moves past the next name such as x0 or r0_1, which it returns; empty if there is none. */
static struct slice next_counter(struct slice *rest)
{
    while (slice_take(rest, is_not_word), rest->len > 0 && rest->len <= LONGEST_INDEX) {
        const struct slice word = slice_take_word(rest, false);
        if (word.len > 1 && slice_has_byte(SLICE("zyxr"), word.ptr[0]) && is_digit(word.ptr[1]))
            return word;
    }
    return SLICE("");
}

int64_t code_scope_skew(struct code_scope *scope, struct slice index, struct slice row_stride)
{
    const struct index_reach row = code_scope_reach(scope, row_stride);
    const bool divides =
        slice_has_byte(index, '%') || slice_has_byte(index, '/') || slice_contains(index, "div");
    int64_t skew = 0, row_skew = reach_is_known(row) ? row.low : 0;
    for (struct slice rest = index, counter; (counter = next_counter(&rest)).len > 0;) {
        struct slice outer = counter;
        /* A diagonal reaches as far as its square. */
        for (struct slice later = rest, other; !divides && (other = next_counter(&later)).len > 0;)
            skew += slice_equal(other, counter);
        if (slice_eat_suffix(&outer, "_inner"))
            skew += stride_of(scope, index, counter) - stride_of(scope, index, outer);
        else if (row_skew != 0 && row_skew == stride_of(scope, index, counter))
            row_skew = 0;
    }
    return skew + row_skew;
}

/* C++ numbers its loops inwards. Triton goes inwards by letter, and numbers outwards. */
static bool lies_inside(struct slice counter, struct slice other, bool is_cpp)
{
    if (counter.ptr[0] != other.ptr[0])
        return counter.ptr[0] < other.ptr[0];
    return slice_compare(counter, other) * (is_cpp ? 1 : -1) > 0;
}

bool code_scope_turns(struct code_scope *scope, struct slice index)
{
    for (struct slice rest = index, outer; (outer = next_counter(&rest)).len > 0;) {
        const int64_t last = code_scope_entry(scope, outer)->reach.high;
        for (struct slice others = index, inner;
             last > 0 && (inner = next_counter(&others)).len > 0;)
            if (code_scope_entry(scope, inner)->reach.high == last &&
                lies_inside(inner, outer, slice_starts(index, "static_cast")) &&
                stride_of(scope, index, outer) == 1)
                return true;
    }
    return false;
}
