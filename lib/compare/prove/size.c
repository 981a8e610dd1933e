#include "compare/prove/size.h"

enum { MOST_ADDENDS = 16, MOST_FACTORS = 16 };

/* A monomial is 1, an atom such as a symbol, or a TERM_PRODUCT of atoms. */
struct addend {
    term_id monomial;
    int64_t coefficient;
};

struct polynomial {
    struct addend addends[MOST_ADDENDS];
    size_t count;
    bool too_large;
};

bool size_is_valid(const struct terms *terms, term_id term)
{
    if (term == NO_TERM)
        return false;
    const enum term_kind kind = term_kind(terms, term);
    return kind == TERM_INTEGER || (kind >= TERM_SYMBOL && kind <= TERM_FORMULA);
}

static bool is_natural(const struct terms *terms, term_id size)
{
    return term_is_integer(size) ? size >= 0 : term_part(terms, size, 0) != 0;
}

static term_id formula(struct terms *terms, const char *operation, term_id a, term_id b)
{
    return TERM(terms, TERM_FORMULA, is_natural(terms, a) && is_natural(terms, b),
                term_text(terms, slice_of(operation)), a, b);
}

static int compare_terms(const void *a, const void *b)
{
    return ORDER(*(const term_id *)a, *(const term_id *)b);
}

static void add_addend(struct polynomial *sum, struct addend addend)
{
    for (size_t i = 0; i < sum->count; i++) {
        int64_t *coefficient = &sum->addends[i].coefficient;
        if (sum->addends[i].monomial != addend.monomial)
            continue;
        sum->too_large |= __builtin_add_overflow(*coefficient, addend.coefficient, coefficient);
        if (*coefficient == 0)
            sum->addends[i] = sum->addends[--sum->count];
        return;
    }
    if (sum->count == MOST_ADDENDS)
        sum->too_large = true;
    else if (addend.coefficient != 0)
        sum->addends[sum->count++] = addend;
}

static void add_size(const struct terms *terms, struct polynomial *sum, term_id size)
{
    if (term_is_integer(size))
        add_addend(sum, (struct addend){1, size});
    else if (term_kind(terms, size) != TERM_SUM)
        add_addend(sum, (struct addend){size, 1});
    else
        for (size_t i = 1; i < term_part_count(terms, size); i += 2)
            add_addend(sum,
                       (struct addend){term_part(terms, size, i), term_part(terms, size, i + 1)});
}

/* NO_TERM if it is too large. */
static term_id polynomial_term(struct terms *terms, struct polynomial *sum)
{
    bool natural = true;
    for (size_t i = 0; i < sum->count; i++) {
        sum->too_large |= !term_is_integer(sum->addends[i].coefficient);
        natural &= sum->addends[i].coefficient > 0 && is_natural(terms, sum->addends[i].monomial);
    }
    if (sum->too_large)
        return NO_TERM;
    if (sum->count == 0)
        return 0;
    if (sum->count == 1 && sum->addends[0].monomial == 1)
        return sum->addends[0].coefficient;
    if (sum->count == 1 && sum->addends[0].coefficient == 1)
        return sum->addends[0].monomial;

    sort_array(sum->addends, sum->count, sizeof *sum->addends, compare_terms);
    const size_t begun = term_begin(terms, TERM_SUM);
    term_add(terms, natural);
    for (size_t i = 0; i < sum->count; i++) {
        term_add(terms, sum->addends[i].monomial);
        term_add(terms, sum->addends[i].coefficient);
    }
    return term_end(terms, begun);
}

term_id size_plus(struct terms *terms, term_id a, term_id b)
{
    term_id result;
    if (term_is_integer(a) && term_is_integer(b) && !__builtin_add_overflow(a, b, &result) &&
        term_is_integer(result))
        return result;
    struct polynomial sum = {0};
    add_size(terms, &sum, a);
    add_size(terms, &sum, b);
    result = polynomial_term(terms, &sum);
    return result != NO_TERM ? result : formula(terms, "+", a, b);
}

term_id size_minus(struct terms *terms, term_id a, term_id b)
{
    return size_plus(terms, a, size_times(terms, -1, b));
}

static size_t put_factors(const struct terms *terms, term_id monomial, term_id *factors)
{
    if (term_kind(terms, monomial) != TERM_PRODUCT) {
        factors[0] = monomial;
        return 1;
    }
    const size_t count = term_part_count(terms, monomial) - 1;
    for (size_t i = 0; i < count; i++)
        factors[i] = term_part(terms, monomial, i + 1);
    return count;
}

static term_id monomial_times(struct terms *terms, term_id a, term_id b)
{
    if (a == 1 || b == 1)
        return a == 1 ? b : a;
    term_id words[2 + 2 * MOST_FACTORS] = {TERM_PRODUCT,
                                           is_natural(terms, a) && is_natural(terms, b)};
    term_id *factors = words + 2;
    size_t count = put_factors(terms, a, factors);
    count += put_factors(terms, b, factors + count);
    if (count > MOST_FACTORS)
        return formula(terms, "*", a, b);
    sort_array(factors, count, sizeof *factors, compare_terms);
    return term_make(terms, words, 2 + count);
}

static term_id expand_product(struct terms *terms, term_id a, term_id b)
{
    struct polynomial left = {0}, right = {0}, product = {0};
    add_size(terms, &left, a);
    add_size(terms, &right, b);
    for (size_t i = 0; i < left.count; i++) {
        for (size_t k = 0; k < right.count; k++) {
            const struct addend x = left.addends[i], y = right.addends[k];
            struct addend addend = {monomial_times(terms, x.monomial, y.monomial)};
            product.too_large |=
                __builtin_mul_overflow(x.coefficient, y.coefficient, &addend.coefficient);
            add_addend(&product, addend);
        }
    }
    return polynomial_term(terms, &product);
}

term_id size_times(struct terms *terms, term_id a, term_id b)
{
    term_id result;
    if (term_is_integer(a) && term_is_integer(b) && !__builtin_mul_overflow(a, b, &result) &&
        term_is_integer(result))
        return result;
    if (a == 1 || b == 1)
        return a == 1 ? b : a;
    result = expand_product(terms, a, b);
    return result != NO_TERM ? result : formula(terms, "*", a, b);
}

term_id size_floor_divide(struct terms *terms, term_id a, term_id b)
{
    if (b <= 0)
        return formula(terms, "//", a, b);
    if (a >= 0)
        return a / b;
    struct polynomial quotient = {0};
    add_size(terms, &quotient, a);
    for (size_t i = 0; i < quotient.count; i++) {
        if (quotient.addends[i].coefficient % b != 0)
            return formula(terms, "//", a, b);
        quotient.addends[i].coefficient /= b;
    }
    return polynomial_term(terms, &quotient);
}

bool size_at_most(struct terms *terms, term_id a, term_id b)
{
    if (term_is_integer(a) && term_is_integer(b))
        return a <= b;
    return size_is_valid(terms, a) && size_is_valid(terms, b) &&
           is_natural(terms, size_minus(terms, b, a));
}
