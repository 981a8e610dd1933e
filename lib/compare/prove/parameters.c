#include "compare/prove/parameters.h"

#include "base/syntax/scan.h"

static enum parameter_type type_named(struct slice name)
{
    static const char *const names[PARAMETER_TYPES] = {
        "", "node", "single", "strided", "dim", "dims", "dtype", "device", "index", "power_of_2"};
    int type = PARAMETER_TYPES - 1;
    while (type > TYPE_ANY && !slice_is(name, names[type]))
        type--;
    return (enum parameter_type)type;
}

/* parameter = [ "~" | "*" ] NAME { "|" NAME } [ ":" TYPE ] [ "=" LITERAL ] [ " is " LITERALS ] */
static struct law_parameter parse_parameter(struct slice text)
{
    struct law_parameter parameter = {0};
    struct slice type = SLICE("");
    parameter.is_ignored = slice_eat(&text, "~");
    parameter.takes_rest = slice_eat(&text, "*");
    slice_cut(text, " is ", &text, &parameter.allowed);
    slice_cut(text, "=", &text, &parameter.fallback);
    slice_cut(text, ":", &text, &type);
    slice_cut(text, "|", &text, &parameter.other_names);
    parameter.name = text;
    parameter.type = type_named(type);
    if (slice_is(text, "self"))
        parameter.other_names = SLICE("input");
    return parameter;
}

law_parameters parameters_parse(struct arena *arena, const char *text)
{
    law_parameters parameters = {0};
    bool after_star = false;
    for (struct slice rest = slice_of(text), part; scan_next_part(&rest, ',', &part);) {
        struct law_parameter parameter = parse_parameter(part);
        parameter.is_keyword_only = after_star;
        after_star |= parameter.takes_rest;
        if (slice_is(part, "/"))
            for (size_t i = 0; i < parameters.len; i++)
                parameters.at[i].is_positional_only = true;
        else if (parameter.name.len > 0)
            VEC_PUSH(arena, parameters, parameter);
    }
    return parameters;
}

static bool is_called(const struct law_parameter *parameter, struct slice key)
{
    for (struct slice rest = parameter->other_names, name; scan_next_part(&rest, '|', &name);)
        if (slice_equal(name, key))
            return true;
    return slice_equal(parameter->name, key);
}

static bool is_allowed(struct terms *terms, const struct law_parameter *parameter, term_id term)
{
    struct arg literal;
    for (struct slice rest = parameter->allowed, text; scan_next_part(&rest, ' ', &text);)
        if (literal_parse(terms, text, NULL, &literal) && literal.term == term)
            return true;
    return parameter->allowed.len == 0;
}

/* Not any word will do: x.to(int) is a cast. */
static bool spells_device(struct slice text)
{
    struct slice index;
    slice_cut(text, ":", &text, &index);
    return slice_among(text, "cpu cuda hpu meta mps mtia xla xpu");
}

static bool holds_powers_of_2(const struct terms *terms, const struct arg *arg)
{
    for (size_t i = 0; i < arg->count; i++)
        if (!holds_powers_of_2(terms, &arg->items[i]))
            return false;
    return arg->kind == ARG_LIST || is_power_of_two(whole_number(terms, arg->term));
}

static bool has_type(const struct terms *terms, const struct law_parameter *parameter,
                     const struct given *given)
{
    if (given->arg.term == TERM_NONE && slice_is(parameter->fallback, "None"))
        return true;
    switch (parameter->type) {
    case TYPE_NODE:
        return given->arg.kind == ARG_TENSOR;
    case TYPE_SINGLE:
        return given->arg.kind != ARG_LIST;
    case TYPE_DTYPE:
        return arg_dtype(terms, &given->arg) != NULL;
    case TYPE_DEVICE:
        return spells_device(term_spelling(terms, given->arg.term));
    case TYPE_INDEX:
        return !given->is_square;
    case TYPE_POWER_OF_2:
        return holds_powers_of_2(terms, &given->arg);
    default:
        return true;
    }
}

/* x.view(2, 3) is x.view([2, 3]). */
static struct given gather_rest(struct terms *terms, const struct given *first, size_t count)
{
    if (count == 1 && first->arg.kind == ARG_LIST)
        return *first;
    struct arg *items = ARENA_NEW(terms->table.arena, struct arg, count);
    for (size_t i = 0; i < count; i++)
        items[i] = first[i].arg;
    return (struct given){.arg = {ARG_LIST, NO_TERM, NULL, items, count, NONE}};
}

/* Finds the argument of the parameter at `index`. Returns how many of the call's it takes. */
static size_t find_argument(struct terms *terms, const struct law_parameter *parameter,
                            size_t index, const givens *call, struct given *found)
{
    size_t positional = 0;
    while (positional < call->len && call->at[positional].key.len == 0)
        positional++;
    if (index < positional && !parameter->is_keyword_only) {
        *found = parameter->takes_rest ? gather_rest(terms, &call->at[index], positional - index)
                                       : call->at[index];
        return parameter->takes_rest ? positional - index : 1;
    }
    for (size_t i = positional; i < call->len && !parameter->is_positional_only; i++) {
        if (is_called(parameter, call->at[i].key)) {
            *found = call->at[i];
            return 1;
        }
    }
    return 0;
}

bool parameters_bind(struct terms *terms, const law_parameters *parameters, const givens *call,
                     givens *bound)
{
    size_t used = 0;
    bound->len = 0;
    for (size_t i = 0; i < parameters->len; i++) {
        const struct law_parameter *parameter = &parameters->at[i];
        struct given found = {0};
        const size_t taken = find_argument(terms, parameter, i, call, &found);
        if ((taken == 0 && !literal_parse(terms, parameter->fallback, NULL, &found.arg)) ||
            !is_allowed(terms, parameter, found.arg.term) || !has_type(terms, parameter, &found))
            return false;
        used += taken;
        found.key = parameter->name;
        VEC_PUSH(terms->table.arena, *bound, found);
    }
    return used == call->len;
}
