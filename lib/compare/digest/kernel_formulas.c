#include "compare/digest/kernel_formulas.h"

#include <stdlib.h>

#define PRIME UINT32_C(4294967291)
/* Stands for t. */
#define PROGRESS UINT32_C(2654435761)

enum { MOST_DEPTH = 32, MOST_TWOS = 31 };

static uint32_t times(uint32_t a, uint32_t b)
{
    return (uint32_t)((uint64_t)a * b % PRIME);
}

/* By Fermat's little theorem. */
static uint32_t inverse(uint32_t number)
{
    uint32_t result = 1;
    for (uint32_t power = PRIME - 2; power > 0; power /= 2, number = times(number, number))
        result = power % 2 ? times(result, number) : result;
    return result;
}

static uint32_t plus(uint32_t a, uint32_t b)
{
    return (uint32_t)(((uint64_t)a + b) % PRIME);
}

static int64_t as_signed(uint32_t value)
{
    return value > PRIME / 2 ? (int64_t)value - PRIME : value;
}

/* A number that is the same at each step. */
static struct formula fixed(uint32_t value)
{
    return (struct formula){true, .value = value, .ratio = value};
}

static struct formula signed_number(int64_t number)
{
    return fixed((uint32_t)((number % PRIME + PRIME) % PRIME));
}

struct formula formula_literal(uint32_t number)
{
    return (struct formula){number < PRIME, true,
                            .twos = (uint8_t)(number ? __builtin_ctz(number) : MOST_TWOS),
                            .value = number, .ratio = number};
}

struct formula formula_symbol(uint64_t name)
{
    struct formula symbol = fixed((uint32_t)(hash_mix(1, name) % PRIME));
    symbol.has_symbols = true;
    return symbol;
}

/* It keeps the fraction, since floor(floor(q) / d) is floor(q / d). */
static struct formula floor_of(uint32_t ratio)
{
    struct formula floor = formula_symbol(ratio);
    floor.ratio = ratio;
    return floor;
}

struct formula formula_position(struct formula steps)
{
    if (!steps.is_known || steps.value == 1)
        return steps.is_known ? formula_literal(0) : steps;
    struct formula position = floor_of(times(PROGRESS, steps.value));
    position.has_symbols = false;
    position.terms[position.count++] = (struct formula_term){1, steps.value};
    return position;
}

static void add_terms(struct formula *sum, const struct formula *from, uint32_t factor)
{
    for (const struct formula_term *term = from->terms; term < from->terms + from->count; term++) {
        size_t at = 0;
        while (at < sum->count && sum->terms[at].steps < term->steps)
            at++;
        struct formula_term *place = &sum->terms[at];
        if (at == sum->count || place->steps != term->steps) {
            sum->is_opaque |= sum->count == MOST_TERMS;
            if (sum->is_opaque)
                return;
            memmove(place + 1, place, (sum->count++ - at) * sizeof *place);
            *place = (struct formula_term){0, term->steps};
        }
        place->factor = plus(place->factor, times(term->factor, factor));
        if (place->factor == 0)
            memmove(place, place + 1, (--sum->count - at) * sizeof *place);
    }
}

/* sum + factor * (floor(t*to) - to/from * floor(t*from)), the counter between those two nests. */
static struct formula add_digit(struct formula sum, int64_t factor, int64_t from, int64_t to)
{
    const struct formula outer = formula_apply(signed_number(to / from), '*',
                                               formula_position(signed_number(from))),
                         digit = formula_apply(formula_position(signed_number(to)), '-', outer);
    return formula_apply(sum, '+', formula_apply(signed_number(factor), '*', digit));
}

static struct formula without_terms(struct formula formula)
{
    uint32_t value = formula.value;
    for (const struct formula_term *term = formula.terms; term < formula.terms + formula.count;
         term++)
        value =
            plus(value, times(PRIME - term->factor, formula_position(fixed(term->steps)).value));
    return fixed(value);
}

/* (39 - x1 + 40*x0) / 40 is x0, where x1 is below 40. Unknown unless the counters that `divisor`
 * does not divide stay within one multiple of it. */
static struct formula divide_digits(struct formula a, int64_t divisor)
{
    struct formula result = formula_literal(0);
    int64_t low = as_signed(without_terms(a).value), high = low, stride = 0;
    for (size_t i = a.count; i-- > 0;) {
        const int64_t to = a.terms[i].steps, from = i > 0 ? a.terms[i - 1].steps : 1;
        stride += as_signed(a.terms[i].factor);
        if (to == 0 || from == 0 || to % from != 0 || llabs(stride) > INT32_MAX / (to / from))
            return (struct formula){0};
        /* Of a counter that runs across multiples, the lower digit is left over. */
        int64_t left = to / from;
        if (stride % divisor == 0)
            left = 1;
        else if (divisor % stride == 0 && left % llabs(divisor / stride) == 0)
            left = llabs(divisor / stride);
        result = add_digit(result, stride * left / divisor, from, to / left);
        *(stride < 0 ? &low : &high) += stride * (left - 1);
        stride *= to / from;
    }
    const int64_t whole = low / divisor - (low % divisor < 0);
    return high < (whole + 1) * divisor ? formula_apply(result, '+', signed_number(whole))
                                        : (struct formula){0};
}

static struct formula quotient(struct formula a, struct formula b)
{
    if (b.value == 0 || b.count > 0 || b.is_opaque)
        return (struct formula){0};
    if (a.is_literal && b.is_literal)
        return formula_literal(a.value / b.value);
    const uint32_t reciprocal = inverse(b.value);
    if (b.is_literal && b.value == UINT32_C(1) << b.twos && b.twos <= a.twos) {
        struct formula exact = formula_apply(a, '*', fixed(reciprocal));
        exact.twos = a.twos - b.twos;
        return exact;
    }
    struct formula result = {0};
    if (a.count == 1 && a.ratio == times(PROGRESS, a.terms[0].steps))
        result = formula_position(fixed(times(a.terms[0].steps, reciprocal)));
    else if (a.count > 0 && !a.is_opaque && !a.has_symbols && b.is_literal)
        result = divide_digits(a, b.value);
    if (!result.is_known) {
        result = floor_of(times(a.ratio, reciprocal));
        result.is_opaque = a.is_opaque || a.count > 0;
    }
    result.loops = a.loops;
    return result;
}

struct formula formula_apply(struct formula a, char sign, struct formula b)
{
    if (!a.is_known || !b.is_known)
        return (struct formula){0};
    if (sign == '/')
        return quotient(a, b);
    if (sign == '%')
        return formula_apply(a, '-', formula_apply(b, '*', quotient(a, b)));
    const uint32_t factor = sign == '-' ? PRIME - 1 : 1;
    struct formula result =
        fixed(sign == '*' ? times(a.value, b.value) : plus(a.value, times(b.value, factor)));
    const bool wraps = sign == '*'   ? (uint64_t)a.value * b.value >= PRIME
                       : sign == '+' ? result.value < a.value
                                     : a.value < b.value;
    if (a.is_literal && b.is_literal && !wraps)
        result = formula_literal(result.value);
    else
        result.twos =
            (uint8_t)(sign == '*' ? smaller(a.twos + b.twos, MOST_TWOS) : smaller(a.twos, b.twos));
    result.is_opaque = a.is_opaque || b.is_opaque || (sign == '*' && a.count > 0 && b.count > 0);
    result.has_symbols = a.has_symbols || b.has_symbols;
    result.loops = a.loops | b.loops;
    add_terms(&result, &a, sign == '*' ? b.value : 1);
    add_terms(&result, &b, sign == '*' ? a.value : factor);
    if (result.count == 1 && result.value == formula_position(fixed(result.terms[0].steps)).value)
        result.ratio = times(PROGRESS, result.terms[0].steps);
    return result;
}

struct formula formula_at(struct formula formula, struct formula steps, struct formula position)
{
    struct formula result = without_terms(formula);
    result.is_known = !formula.is_opaque;
    result.has_symbols = formula.has_symbols;
    for (const struct formula_term *term = formula.terms; term < formula.terms + formula.count;
         term++) {
        struct formula inner = fixed(times(steps.value, inverse(term->steps)));
        inner.is_literal = steps.is_literal && inner.value <= steps.value;
        const struct formula part = inner.value == 1 ? position : quotient(position, inner);
        result = formula_apply(result, '+', formula_apply(fixed(term->factor), '*', part));
    }
    return result;
}

void code_scope_define(struct code_scope *scope, struct slice name, struct scope_entry entry)
{
    const uint32_t id = intern_borrow(&scope->names, name);
    if (id == scope->entries.len)
        VEC_PUSH(scope->names.arena, scope->entries, entry);
    scope->entries.at[id] = entry;
}

struct cell *code_scope_declare(struct code_scope *scope, struct slice name,
                                struct scope_entry entry)
{
    entry.cell = ARENA_NEW(scope->names.arena, struct cell, 1);
    entry.cell->value = NONE;
    code_scope_define(scope, name, entry);
    return entry.cell;
}

struct scope_entry code_scope_find(const struct code_scope *scope, struct slice name)
{
    const uint32_t id = intern_find(&scope->names, name);
    if (id == NONE)
        return (struct scope_entry){0};
    const uint32_t block = scope->entries.at[id].block;
    return block < scope->has_ended.len && scope->has_ended.at[block] ? (struct scope_entry){0}
                                                                      : scope->entries.at[id];
}

static struct formula take_chain(const struct code_scope *scope, struct slice *rest, bool is_sum,
                                 int depth);

/* factor = "-" factor | [ cast ] "(" sum ")" | division "(" sum "," sum ")" | number | name */
static struct formula take_factor(const struct code_scope *scope, struct slice *rest, int depth)
{
    *rest = slice_trim_left(*rest);
    if (depth == MOST_DEPTH)
        return (struct formula){0};
    if (slice_eat(rest, "-"))
        return formula_apply(formula_literal(0), '-', take_factor(scope, rest, depth + 1));
    const bool divides = slice_eat(rest, "c10::div_floor_integer(") ||
                         slice_eat(rest, "triton_helpers.div_floor_integer(");
    if (divides || slice_eat(rest, "static_cast<int64_t>(") ||
        slice_eat(rest, "static_cast<long>(") || slice_eat(rest, "(")) {
        struct formula inside = take_chain(scope, rest, true, depth + 1);
        if (divides && inside.is_known && slice_eat(rest, ","))
            inside = formula_apply(inside, '/', take_chain(scope, rest, true, depth + 1));
        return slice_eat(rest, ")") ? inside : (struct formula){0};
    }
    const struct slice word = slice_take_word(rest, false);
    const struct scope_entry entry = code_scope_find(scope, word);
    uint32_t number = 0;
    if (slice_to_u32(slice_trim_endings(word, "L"), &number))
        return formula_literal(number);
    return entry.cell ? (struct formula){0} : entry.number;
}

/* sum = product { ("+" | "-") product }; product = factor { ("*" | "//" | "%") factor } */
static struct formula take_chain(const struct code_scope *scope, struct slice *rest, bool is_sum,
                                 int depth)
{
    struct formula result = {0};
    for (char sign = 0;;) {
        const struct formula next =
            is_sum ? take_chain(scope, rest, false, depth) : take_factor(scope, rest, depth);
        result = sign ? formula_apply(result, sign, next) : next;
        *rest = slice_trim_left(*rest);
        if (!result.is_known || rest->len == 0)
            return result;
        sign = rest->ptr[0];
        if (is_sum ? !slice_eat(rest, "+") && !slice_eat(rest, "-")
                   : !slice_eat(rest, "*") && !slice_eat(rest, "//") && !slice_eat(rest, "%"))
            return result;
    }
}

struct formula code_scope_formula(const struct code_scope *scope, struct slice text)
{
    const struct formula formula = take_chain(scope, &text, true, 0);
    return text.len == 0 ? formula : (struct formula){0};
}

struct formula code_scope_take_group(const struct code_scope *scope, struct slice *rest)
{
    struct slice after = *rest;
    if (!slice_starts(after, "(") && !slice_starts(after, "static_cast<"))
        return (struct formula){0};
    const struct formula formula = take_factor(scope, &after, 0);
    *rest = formula.is_known ? after : *rest;
    return formula;
}
