#include "goldens/python/pyhelper.h"

#include "base/syntax/dotted.h"
#include "goldens/python/literal.h"

/* These bound the work on a file that defines one name very often, or chains its helpers. */
enum { MAX_NAMESAKES = 256, MAX_LEVELS = 8 };

uint32_t check_golden_position(struct slice name)
{
    if (slice_is(name, "Expect"))
        return 0;
    if (slice_is(name, "assertExpectedInline") || slice_is(name, "assert_expected_inline"))
        return 1;
    return slice_is(name, "assertExpectedRaisesInline") ||
                   slice_is(name, "assertExpectedInlineMunged")
               ? 2
               : NONE;
}

static bool takes_self(const struct pyscope *function)
{
    return function->parameters.len > 0 && slice_among(function->parameters.at[0].name, "self cls");
}

bool parameter_takes(const struct pyparameter *parameter, struct slice keyword, uint32_t position,
                     bool dotted)
{
    if (keyword.len > 0)
        return slice_equal(keyword, parameter->name);
    return position != NONE &&
           position + (dotted && takes_self(parameter->function)) == parameter->position;
}

static struct pyparameter *parameter_called(const struct pyscope *function, struct slice name)
{
    for (size_t i = 0; i < function->parameters.len; i++)
        if (slice_equal(function->parameters.at[i].name, name))
            return &function->parameters.at[i];
    return NULL;
}

const struct pyparameter *parameter_named_in(const struct pyscope *scope, struct slice expression)
{
    const struct pyparameter *found = NULL;
    for (; expression.len > 0; expression = slice_from(expression, 1)) {
        const struct slice word = slice_take(&expression, is_word);
        const struct pyparameter *named = NULL;
        for (const struct pyscope *outer = scope; outer && !named; outer = outer->parent)
            named = parameter_called(outer, word);
        if (!named || slice_among(word, "self cls"))
            continue;
        if (found && found != named)
            return NULL;
        found = named;
    }
    return found;
}

/* The function that the call surely runs, if its goldens are known; otherwise NULL. */
static const struct pyscope *find_helper(const struct helpers *helpers, const struct pycall *call)
{
    const uint32_t name = intern_find(&helpers->names, call->callee);
    const struct pyscope *best = NULL;
    size_t best_nearness = 0, seen = 0;
    bool tied = false;
    for (const struct pyscope *helper = name == NONE ? NULL : helpers->latest.at[name]; helper;
         helper = helper->namesake) {
        if (++seen > MAX_NAMESAKES)
            return NULL;
        const struct slice parent = helper->parent->path;
        const bool is_method = parent.len > 0 && takes_self(helper);
        /* A method of another class may be inherited. */
        const size_t nearness =
            path_is_under(call->scope->path, parent) ? 2 + parent.len : is_method;
        if (is_method != call->dotted || nearness == 0 || nearness < best_nearness)
            continue;
        tied = nearness == best_nearness;
        best = helper;
        best_nearness = nearness;
    }
    return best && !tied && best->has_golden && !best->unclear ? best : NULL;
}

struct callee helpers_callee(const struct helpers *helpers, const struct pycall *call)
{
    const bool is_alias = !call->dotted && slice_equal(call->callee, helpers->alias);
    const uint32_t position = is_alias ? 1 : check_golden_position(call->callee);
    return (struct callee){position, position == NONE ? find_helper(helpers, call) : NULL};
}

bool callee_takes_golden(struct callee callee, const struct pycall *call,
                         const struct pyargument *argument)
{
    if (callee.position != NONE)
        return argument->keyword.len > 0 ? slice_is(argument->keyword, "expect")
                                         : argument->position == callee.position;
    for (size_t i = 0; callee.helper && i < callee.helper->parameters.len; i++)
        if (parameter_takes(&callee.helper->parameters.at[i], argument->keyword, argument->position,
                            call->dotted))
            return callee.helper->parameters.at[i].is_golden;
    return false;
}

static void add_helper(struct helpers *helpers, struct pyscope *function)
{
    const uint32_t name = intern_borrow(&helpers->names, function->name);
    if (name == helpers->latest.len)
        VEC_PUSH(helpers->names.arena, helpers->latest, NULL);
    function->namesake = helpers->latest.at[name];
    helpers->latest.at[name] = function;
}

static bool passes_skip(const struct pycall *call)
{
    for (size_t i = 0; i < call->count; i++)
        if (slice_is(call->arguments[i].keyword, "skip"))
            return true;
    return false;
}

static bool is_constant_text(const struct pyoutline *outline, const struct pyargument *argument)
{
    return outline_is_strings(outline, argument->span) &&
           !slice_among(literal_style_of(outline->tokens.at[argument->span.first].text).prefix,
                        "f F rf fr");
}

/* Tells the caller what it checks with this call. Returns whether a parameter is newly a golden. */
static bool note_goldens(struct helpers *helpers, const struct pyoutline *outline,
                         const struct pycall *call)
{
    const struct callee callee = helpers_callee(helpers, call);
    struct pyscope *caller = call->scope;
    bool seen = false, news = false;
    if (!caller->is_function || (callee.position == NONE && !callee.helper))
        return false;
    for (const struct pyargument *argument = call->arguments;
         argument < call->arguments + call->count; argument++) {
        if (!callee_takes_golden(callee, call, argument))
            continue;
        seen = true;
        struct pyparameter *parameter = parameter_called(caller, argument->source);
        news |= parameter && !parameter->is_golden;
        if (parameter)
            parameter->is_golden = caller->has_golden = true;
        else
            caller->unclear |= !is_constant_text(outline, argument);
    }
    caller->unclear |= !seen;
    return news;
}

static void note_skip(struct helpers *helpers, const struct pycall *call)
{
    const struct callee callee = helpers_callee(helpers, call);
    if (callee.position != NONE)
        intern_borrow(&helpers->wrappers, call->scope->name);
    else if (!callee.helper)
        call->scope->unclear = true;
}

void helpers_read(struct helpers *helpers, struct arena *arena, const struct pyoutline *outline)
{
    *helpers = (struct helpers){.names = {.arena = arena}, .wrappers = {.arena = arena}};
    for (size_t at = 0; at + 2 < outline->tokens.len; at++)
        if (outline_token_is(outline, at, "assert_expected_inline") &&
            outline_token_is(outline, at + 1, "as"))
            helpers->alias = outline->tokens.at[at + 2].text;
    for (size_t i = 0; i < outline->scopes.len; i++)
        if (outline->scopes.at[i]->is_function)
            add_helper(helpers, outline->scopes.at[i]);
    /* A helper may call one that is defined below it. */
    bool news = true;
    for (int level = 0; news && level < MAX_LEVELS; level++) {
        news = false;
        for (size_t i = 0; i < outline->calls.len; i++)
            news |= note_goldens(helpers, outline, &outline->calls.at[i]);
    }
    for (size_t i = 0; i < outline->calls.len; i++)
        if (passes_skip(&outline->calls.at[i]))
            note_skip(helpers, &outline->calls.at[i]);
}
