#include "digest/wrapping.h"

#include "diff/wrapper_parts.h"
#include "diff/wrappers.h"

static const struct wrapper *wrapper_numbered(const struct survey *survey, enum side side,
                                              uint32_t id)
{
    return &survey->pair->inlined[side]->wrappers.at[id];
}

/* Partners go by the actual side's number. */
static struct wrapper_step named_once(const struct survey *survey, const struct step *step)
{
    const struct graph_pair *pair = survey->pair;
    struct wrapper_step found = wrapper_step_of(pair, step);
    if (found.side == EXPECTED && found.on_both_sides) {
        const size_t id = (size_t)(found.wrapper - wrapper_numbered(survey, EXPECTED, 0));
        found.wrapper = wrapper_numbered(survey, ACTUAL, pair->wrapper_partner[EXPECTED][id]);
        found.side = ACTUAL;
    }
    return found;
}

void wrapping_join(struct survey *survey)
{
    uint32_t *first[SIDES];
    if (!survey->pair->inlined[EXPECTED])
        return;
    for (int side = 0; side < SIDES; side++) {
        first[side] = arena_nones(survey->arena, survey->pair->inlined[side]->wrappers.len);
        survey->wrapper_finding[side] = first[side];
    }
    for (uint32_t i = 0; i < survey->len; i++) {
        if (survey->at[i].nature != NATURE_WRAPPER)
            continue;
        const struct wrapper_step found = named_once(survey, survey->at[i].step);
        uint32_t *leader =
            &first[found.side][found.wrapper - wrapper_numbered(survey, found.side, 0)];
        *leader = *leader == NONE ? i : *leader;
        survey_join(survey, *leader, i);
    }
}

uint32_t wrapped_by(const struct survey *survey, const struct step *step)
{
    for (int side = SIDES; survey->pair->inlined[EXPECTED] && side-- > 0;)
        for (uint32_t id = wrapper_at(survey->pair, side, step->element[side]); id != NONE;
             id = wrapper_numbered(survey, side, id)->parent)
            if (survey->wrapper_finding[side][id] != NONE)
                return survey->wrapper_finding[side][id];
    return NONE;
}

bool is_wrapper_input(const struct survey *survey, const struct step *step)
{
    return survey->pair->inlined[EXPECTED] &&
           wrapper_part_of(survey->pair, ACTUAL, step->element[ACTUAL]) != WRAPPER_NONE;
}

static void describe_extent(const struct survey *survey, const struct instance *instance,
                            struct buf *out)
{
    bool moved = false;
    for (size_t i = 0; i < instance->changes.len; i++)
        moved |=
            wrapper_step_of(survey->pair, survey_finding(survey, instance->changes.at[i])->step)
                .part == WRAPPER_NONE;
    buf_text(out, moved ? " wraps other code" : " takes or returns other values");
}

void wrapping_describe(const struct survey *survey, const struct instance *instance,
                       struct buf *out)
{
    const struct graph_pair *pair = survey->pair;
    const struct wrapper_step found =
        named_once(survey, survey_finding(survey, instance->changes.at[0])->step);
    if (!found.on_both_sides) {
        buf_text(out, found.side == ACTUAL ? "now inside " : "no longer inside ");
        wrapper_describe(pair, found.side, found.wrapper, out);
        return;
    }
    const uint32_t partner =
        pair->wrapper_partner[ACTUAL][found.wrapper - wrapper_numbered(survey, ACTUAL, 0)];
    struct buf older = {.arena = survey->arena}, newer = older;
    wrapper_describe(pair, EXPECTED, wrapper_numbered(survey, EXPECTED, partner), &older);
    wrapper_describe(pair, ACTUAL, found.wrapper, &newer);
    buf_add(out, buf_slice(&older));
    if (slice_equal(buf_slice(&older), buf_slice(&newer)))
        describe_extent(survey, instance, out);
    else
        buf_printf(out, " → %.*s", SLICE_ARGS(buf_slice(&newer)));
}
