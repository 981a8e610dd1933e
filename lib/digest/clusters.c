#include "digest/clusters.h"

#include "base/intern.h"
#include "graph/source_line.h"

/* Changes are near if no more unchanged nodes than this lie between them. A change that several far
 * ones read, such as a new mask, serves every layer and belongs to none. */
enum { NEAR = 12, NEAR_COUNTERPART = 3, HUB_USERS = 3, LOOK_THROUGH = 8 };
enum { BOTH_SIDES = 1U << EXPECTED | 1U << ACTUAL };

struct joiner {
    struct survey *survey;
    uint32_t *source[SIDES]; /* by finding: the id of its source line, or NONE */
    uint32_t *far_users;
    bool *attached;
};

static bool is_free(const struct survey *survey, uint32_t finding)
{
    return finding != NONE && survey->at[finding].cause == NONE && !survey->at[finding].in_block;
}

/* An operator that came, went or was replaced. */
static bool is_structural(const struct survey *survey, uint32_t finding)
{
    if (!is_free(survey, finding))
        return false;
    const struct finding *at = &survey->at[finding];
    const enum op op = survey_form(survey, at->step, step_side(at->step))->op;
    return at->nature == NATURE_REPLACED ||
           (finding_is_one_sided(at) && op >= OP_FUNCTION && op <= OP_OPAQUE);
}

static uint32_t distance(const struct survey *survey, uint32_t a, uint32_t b)
{
    const uint32_t x = survey->at[a].kept_before, y = survey->at[b].kept_before;
    return x > y ? x - y : y - x;
}

static unsigned sides_of(struct survey *survey, uint32_t finding)
{
    return survey->at[survey_leader(survey, finding)].sides;
}

/* By file and code, since an edit above it moves a line. */
static void read_sources(struct joiner *joiner, struct arena *scratch)
{
    struct survey *survey = joiner->survey;
    struct intern ids = {.arena = scratch};
    struct buf key = {.arena = scratch};
    for (int side = 0; side < SIDES; side++)
        joiner->source[side] = arena_nones(scratch, survey->len);
    for (uint32_t i = 0; i < survey->len; i++) {
        for (int side = 0; side < SIDES && is_structural(survey, i); side++) {
            const uint32_t element = survey->at[i].step->element[side];
            struct source_line line;
            if (element == NONE)
                continue;
            survey->at[i].sides |= 1U << side;
            if (!source_line_of(survey->pair->programs[side],
                                flow_node(&survey->pair->flows[side], element), &line))
                continue;
            key.len = 0;
            buf_add(&key, slice_from(line.file, slice_find_last(line.file, "/") + 1));
            buf_add(&key, line.code.len > 0 ? line.code : line.function);
            joiner->source[side][i] = intern_copy(&ids, buf_slice(&key));
        }
    }
}

typedef void edge_visitor(struct joiner *joiner, enum side side, uint32_t operand, uint32_t user);

static void visit_edges(struct joiner *joiner, edge_visitor *visit)
{
    const struct survey *survey = joiner->survey;
    for (uint32_t user = 0; user < survey->len; user++) {
        const struct step *step = survey->at[user].step;
        for (int side = 0; side < SIDES && is_free(survey, user); side++)
            for (uint32_t k = 0; k < survey_arity(survey, step, side); k++)
                if (is_free(survey, survey_operand(survey, step, side, k)))
                    visit(joiner, side, survey_operand(survey, step, side, k), user);
    }
}

static void count_far_user(struct joiner *joiner, enum side side, uint32_t operand, uint32_t user)
{
    const struct survey *survey = joiner->survey;
    joiner->far_users[operand] += side == step_side(survey->at[operand].step) &&
                                  !survey_is_trailer(survey, survey->at[user].step) &&
                                  distance(survey, operand, user) > NEAR;
}

static bool touch(const struct joiner *joiner, uint32_t operand, uint32_t user)
{
    return joiner->far_users[operand] < HUB_USERS &&
           distance(joiner->survey, operand, user) <= NEAR;
}

/* A replaced node gives the value that the old one gave, so it ends a rule unless its source line
 * goes on. */
static void join_by_source(struct joiner *joiner, enum side side, uint32_t operand, uint32_t user)
{
    struct survey *survey = joiner->survey;
    const struct finding *from = &survey->at[operand], *to = &survey->at[user];
    const uint32_t source = joiner->source[side][operand];
    const bool ends =
        from->nature == NATURE_REPLACED && (source == NONE || to->nature == NATURE_REPLACED);
    const bool one_line = is_structural(survey, operand) && is_structural(survey, user) &&
                          source == joiner->source[side][user] && !ends;
    const bool both_moved = from->nature == NATURE_MOVED && to->nature == NATURE_MOVED;
    if ((one_line || both_moved) && touch(joiner, operand, user))
        survey_join(survey, operand, user);
}

/* What a source line lost goes with what it gained. */
static void link_by_source(struct joiner *joiner, struct arena *scratch)
{
    struct survey *survey = joiner->survey;
    index_vec leaders[SIDES] = {{0}}, sources[SIDES] = {{0}};
    for (uint32_t i = 0; i < survey->len; i++) {
        const enum side side = step_side(survey->at[i].step);
        if (survey->at[i].leader == i && survey->at[i].sides == 1U << side &&
            joiner->source[side][i] != NONE) {
            VEC_PUSH(scratch, leaders[side], i);
            VEC_PUSH(scratch, sources[side], joiner->source[side][i]);
        }
    }
    size_t from = 0;
    for (size_t e = 0; e < leaders[EXPECTED].len; e++) {
        const uint32_t older = leaders[EXPECTED].at[e];
        while (from < leaders[ACTUAL].len &&
               survey->at[leaders[ACTUAL].at[from]].kept_before + NEAR_COUNTERPART <
                   survey->at[older].kept_before)
            from++;
        for (size_t a = from; a < leaders[ACTUAL].len && a < from + NEAR; a++) {
            if (sources[ACTUAL].at[a] == sources[EXPECTED].at[e] &&
                distance(survey, older, leaders[ACTUAL].at[a]) <= NEAR_COUNTERPART) {
                survey_join(survey, older, leaders[ACTUAL].at[a]);
                from = a + 1;
                break;
            }
        }
    }
}

/* New code is one idea, however many lines it came from. So is code that is gone. */
static void join_one_sided(struct joiner *joiner, enum side side, uint32_t operand, uint32_t user)
{
    struct survey *survey = joiner->survey;
    if (sides_of(survey, operand) == 1U << side && sides_of(survey, user) == 1U << side &&
        touch(joiner, operand, user))
        survey_join(survey, operand, user);
}

/* Whether `finding` only stands between the cluster of `other` and its users. */
static bool passes_on(struct survey *survey, enum side side, uint32_t finding, uint32_t other)
{
    for (int i = 0; i < LOOK_THROUGH && finding != NONE; i++) {
        const struct step *step = survey->at[finding].step;
        if (survey_leader(survey, finding) == survey_leader(survey, other))
            return true;
        if (!finding_is_one_sided(&survey->at[finding]) || survey_arity(survey, step, side) == 0)
            break;
        finding = survey_operand(survey, step, side, 0);
    }
    return false;
}

/* What a user read before goes with what it reads now. */
static void link_by_users(struct survey *survey)
{
    for (size_t i = 0; i < survey->section->steps.len; i++) {
        const struct step *step = &survey->section->steps.at[i];
        const uint32_t arity = survey_arity(survey, step, EXPECTED);
        for (uint32_t k = 0; k < arity && arity == survey_arity(survey, step, ACTUAL); k++) {
            const uint32_t older = survey_operand(survey, step, EXPECTED, k),
                           newer = survey_operand(survey, step, ACTUAL, k);
            if (older != NONE && is_structural(survey, older) && is_structural(survey, newer) &&
                (sides_of(survey, older) & sides_of(survey, newer)) != BOTH_SIDES &&
                !passes_on(survey, EXPECTED, older, newer) &&
                !passes_on(survey, ACTUAL, newer, older))
                survey_join(survey, older, newer);
        }
    }
}

static bool reads_other_nodes(const struct finding *finding)
{
    for (size_t i = 0; i < finding->arguments.len; i++) {
        const struct argument_change *argument = &finding->arguments.at[i];
        if (argument->rewired || slice_count_byte(argument->value[EXPECTED], HOLE) !=
                                     slice_count_byte(argument->value[ACTUAL], HOLE))
            return true;
    }
    return false;
}

/* A new parameter goes with its first reader, an output with its value, and a new argument with
 * the code that computes it. */
static void attach(struct joiner *joiner, enum side side, uint32_t operand, uint32_t user)
{
    struct survey *survey = joiner->survey;
    const struct finding *from = &survey->at[operand], *to = &survey->at[user];
    if (!finding_is_one_sided(from) || side != step_side(from->step))
        return;
    const bool reads = is_structural(survey, user) || reads_other_nodes(to);
    if (survey_is_trailer(survey, to->step)) {
        if (finding_is_one_sided(to))
            survey_join(survey, operand, user);
    } else if (survey_is_leaf(survey, from->step)) {
        if (reads && !joiner->attached[operand] && joiner->far_users[operand] < HUB_USERS)
            survey_join(survey, operand, user);
        joiner->attached[operand] |= reads;
    } else if (reads && to->nature == NATURE_TWEAKED && touch(joiner, operand, user)) {
        survey_join(survey, operand, user);
    }
}

static bool has_both_kinds(struct survey *survey)
{
    unsigned sides = 0, one_sided = 0;
    for (uint32_t i = 0; i < survey->len; i++) {
        sides |= survey->at[i].sides;
        one_sided |= sides_of(survey, i) == BOTH_SIDES ? 0 : sides_of(survey, i);
    }
    return sides == BOTH_SIDES && one_sided;
}

void clusters_join(struct survey *survey)
{
    struct arena scratch = {0};
    struct joiner joiner = {survey, .far_users = ARENA_NEW(&scratch, uint32_t, survey->len),
                            .attached = ARENA_NEW(&scratch, bool, survey->len)};
    read_sources(&joiner, &scratch);
    visit_edges(&joiner, count_far_user);
    visit_edges(&joiner, join_by_source);
    link_by_source(&joiner, &scratch);
    visit_edges(&joiner, join_one_sided);
    if (has_both_kinds(survey))
        link_by_users(survey);
    visit_edges(&joiner, attach);
    arena_free(&scratch);
}
