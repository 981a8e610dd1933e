/* The names of generated code, and the arithmetic of its indices. */
#include "compare/digest/kernel_values.h"

#include "base/syntax/scan.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_DEPTH = 32 };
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

/* A dynamic size that is no argument stands for one number everywhere. */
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
    struct index_reach reach = code_scope_entry(scope, word)->reach;
    if (!reach_is_known(reach) && is_size_name(word))
        return (struct index_reach){SOME_SIZE, SOME_SIZE};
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

struct slice next_counter(struct slice *rest)
{
    while (slice_take(rest, is_not_word), rest->len > 0 && rest->len <= LONGEST_INDEX) {
        const struct slice word = slice_take_word(rest, false);
        if (is_counter(word))
            return word;
    }
    return SLICE("");
}

int64_t code_scope_skew(struct code_scope *scope, struct slice index, struct slice row_stride)
{
    const struct index_reach row = code_scope_reach(scope, row_stride);
    const bool may_repeat = slice_has_byte(index, '%') || slice_has_byte(index, '/') ||
                            slice_contains(index, "div") || slice_contains(index, "ks");
    int64_t skew = 0, row_skew = reach_is_known(row) ? row.low : 0;
    for (struct slice rest = index, counter; (counter = next_counter(&rest)).len > 0;) {
        struct slice outer = counter;
        /* A diagonal reaches as far as its square. A dynamic stride is multiplied out. */
        for (struct slice later = rest, other;
             !may_repeat && (other = next_counter(&later)).len > 0;)
            skew += slice_equal(other, counter);
        if (slice_eat_suffix(&outer, "_inner"))
            skew += llabs(stride_of(scope, index, counter) - stride_of(scope, index, outer));
        else if (row_skew != 0 && row_skew == stride_of(scope, index, counter))
            row_skew = 0;
    }
    return skew + row_skew;
}

struct counter *counter_named(struct counter *innermost, struct slice name)
{
    while (innermost && !slice_equal(innermost->name, name))
        innermost = innermost->outer;
    return innermost;
}
