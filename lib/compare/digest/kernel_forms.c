/* Matches a line of a kernel against a form with holes. */
#include "compare/digest/kernel_run.h"

#include "base/syntax/scan.h"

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
    *hole = *form == 'o' ? slice_advance(text, text->len > 0) : slice_take_word(text, false);
    return *form == 'o'   ? slice_among(*hole, "+ - *")
           : *form == 'v' ? is_variable(*hole)
                          : hole->len;
}

bool form_matches(const char *form, struct slice text, struct holes *holes)
{
    *holes = (struct holes){0};
    for (; *form; form++) {
        text = slice_trim_left(text);
        if (*form == '%') {
            if (!take_hole(++form, &text, holes))
                return false;
        } else if (*form != ' ' && (text.len == 0 || *slice_advance(&text, 1).ptr != *form)) {
            return false;
        }
    }
    return text.len == 0;
}

/* $0 is what stood in the first hole. */
static const char *const spellings[][2] = {
    {"at::vec::Vectorized<float>(%v)", "$0"},
    {"at::vec::VectorizedN<float,2>(%v)", "$0"},
    {"tl.broadcast_to(%v, [XBLOCK])", "$0"},
    {"tl.broadcast_to(%v, [XBLOCK, RBLOCK])", "$0"},
    {"tl.broadcast_to(%v, [XBLOCK, R0_BLOCK])", "$0"},
    {"tl.broadcast_to(%v, [R0_BLOCK])", "$0"},
    {"tl.full([1, 1], %t, %t)", "tl.full([1], $0, $1)"},
    {"(tl.full([1, 1], %t, %t)).to(%t)", "(tl.full([XBLOCK], $0, $1)).to($2)"},
    {"tl.full([1, 1], 0, tl.int32).broadcast_to(XBLOCK, 1)", "0"},
    {"tl.full([XBLOCK], 0, tl.int32).broadcast_to(XBLOCK)", "0"},
    {"tl.full([XBLOCK, 1], 0, tl.int32)", "0"},
    {"tl.full([XBLOCK], 0, tl.int32)", "0"},
    {"float(%v %o %v)", "$0 $1 $2"},
    {"decltype(%v)(%v %o %v)", "$1 $2 $3"},
    {"decltype(%v)(-%v)", "$1.neg()"},
    {"std::%w(%v)", "$1.$0()"},
    {"1 / std::sqrt(%v)", "$0.rsqrt()"},
    {"max_propagate_nan(%v, %v)", "at::vec::maximum($0, $1)"},
    {"min_propagate_nan(%v, %v)", "at::vec::minimum($0, $1)"},
    {"std::max(%v, decltype(%v)(0))", "at::vec::clamp_min($0, decltype($1)(0))"},
    {"decltype(%v)(1) / (decltype(%v)(1) + std::exp(-%v))",
     "decltype($0)(1)/(decltype($1)(1) + $2.neg().exp())"},
    {"decltype(%v)::blendv(%v, %v, %v.template cast<float,1>())", "$3 ? $2 : $1"},
};

struct slice form_respelled(struct arena *arena, struct slice expression)
{
    struct holes holes;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (!form_matches(spellings[i][0], expression, &holes))
            continue;
        struct buf out = {.arena = arena};
        for (const char *at = spellings[i][1]; *at; at++)
            buf_add(&out, *at == '$' ? holes.at[*++at - '0'] : (struct slice){at, 1});
        return buf_slice(&out);
    }
    return expression;
}
