#include "python/pyhelper.h"

/* Bounds the work on a file that defines one name very often. */
enum { MAX_NAMESAKES = 256 };

uint32_t helpers_add(struct helpers *helpers, struct helper helper)
{
    const uint32_t name = intern_borrow(&helpers->names, helper.name);
    if (name == helpers->latest.len)
        VEC_PUSH(helpers->names.arena, helpers->latest, NONE);
    helper.before = helpers->latest.at[name];
    helpers->latest.at[name] = (uint32_t)helpers->all.len;
    VEC_PUSH(helpers->names.arena, helpers->all, helper);
    return helpers->latest.at[name];
}

void helper_checks(struct helper *helper, struct slice argument)
{
    for (size_t i = 0; i < helper->parameters.len; i++) {
        if (slice_equal(helper->parameters.at[i].name, argument)) {
            helper->parameters.at[i].is_golden = helper->has_golden = true;
            return;
        }
    }
    helper->unclear = true;
}

static bool encloses(struct slice outer, struct slice scope)
{
    return outer.len == 0 || (slice_equal(slice_upto(scope, outer.len), outer) &&
                              (scope.len == outer.len || scope.ptr[outer.len] == '.'));
}

static bool is_method(const struct helper *helper)
{
    return helper->parent.len > 0 && helper->parameters.len > 0 &&
           slice_among(helper->parameters.at[0].name, "self cls");
}

const struct helper *helpers_find(const struct helpers *helpers, const struct site *site)
{
    const uint32_t name = intern_find(&helpers->names, site->callee);
    const struct helper *best = NULL;
    size_t best_nearness = 0, seen = 0;
    bool tied = false;
    for (uint32_t at = name == NONE ? NONE : helpers->latest.at[name]; at != NONE;
         at = helpers->all.at[at].before) {
        const struct helper *helper = &helpers->all.at[at];
        if (++seen > MAX_NAMESAKES)
            return NULL;
        /* A method of another class may be inherited. */
        const size_t nearness =
            encloses(helper->parent, site->scope) ? 2 + helper->parent.len : is_method(helper);
        if (is_method(helper) != site->dotted || nearness == 0 || nearness < best_nearness)
            continue;
        tied = nearness == best_nearness;
        best = helper;
        best_nearness = nearness;
    }
    return best && !tied && best->has_golden && !best->unclear ? best : NULL;
}

bool helper_takes_golden(const struct helper *helper, const struct site *site, struct slice keyword)
{
    for (size_t i = 0; i < helper->parameters.len; i++) {
        const struct parameter *parameter = &helper->parameters.at[i];
        if (keyword.len > 0
                ? slice_equal(keyword, parameter->name)
                : site->position != NONE && site->position + site->dotted == parameter->position)
            return parameter->is_golden;
    }
    return false;
}
