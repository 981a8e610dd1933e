#include "compare/result/diff.h"

#include "base/core/seqdiff.h"

void diff_options_ignore(struct diff_options *options, uint32_t choices)
{
    enum { FACETS_TO_CHOOSE = FACET_METADATA + 1 };
    options->ignored |= choices & (FACET_BIT(FACETS_TO_CHOOSE) - 1);
    options->waivers |= choices >> FACETS_TO_CHOOSE;
}

struct section *diff_add_section(struct diff *diff, const struct item *expected,
                                 const struct item *actual, const struct section_view *view,
                                 const void *data)
{
    const struct item *either = actual ? actual : expected;
    struct section *section = ARENA_NEW(&diff->arena, struct section, 1);
    *section = (struct section){.kind = either ? either->kind : &text_kind,
                                .item = {expected, actual},
                                .view = view,
                                .data = data};
    VEC_PUSH(&diff->arena, diff->sections, section);
    return section;
}

static void add_step(struct section *section, uint8_t kind, uint32_t expected, uint32_t actual)
{
    section->steps.at[section->steps.len++] =
        (struct step){.kind = kind, .element = {expected, actual}};
}

void section_align(struct diff *diff, struct section *section, const size_t count[SIDES],
                   const uint32_t *partner, const uint8_t *kinds)
{
    struct arena scratch = {0};
    uint32_t *back = arena_nones(&scratch, count[ACTUAL]);
    bool *in_order = ARENA_NEW(&scratch, bool, count[EXPECTED]);
    longest_increasing(partner, count[EXPECTED], in_order);
    size_t total = count[ACTUAL];
    for (uint32_t e = 0; e < count[EXPECTED]; e++) {
        if (partner[e] == NONE)
            total++;
        else
            back[partner[e]] = e;
    }
    VEC_RESERVE(&diff->arena, section->steps, section->steps.len + total);

    for (uint32_t e = 0, a = 0; e < count[EXPECTED] || a < count[ACTUAL];) {
        if (e < count[EXPECTED] && !in_order[e]) {
            if (partner[e] == NONE)
                add_step(section, STEP_DELETE, e, NONE);
            e++;
        } else if (back[a] == NONE) {
            add_step(section, STEP_INSERT, NONE, a++);
        } else {
            add_step(section, kinds ? kinds[back[a]] : STEP_SAME, back[a], a);
            e += back[a++] == e;
        }
    }
    arena_free(&scratch);
}

uint32_t section_line(const struct section *section, const struct step *step, enum side side)
{
    const uint32_t element = step->element[side];
    return element == NONE ? 0 : section->view->line(section, side, element);
}

size_t section_count(const struct section *section)
{
    size_t changes = 0;
    for (size_t i = 0; i < section->steps.len; i++)
        changes += section->steps.at[i].kind != STEP_SAME;
    return changes;
}

size_t diff_count(const struct diff *diff)
{
    size_t changes = 0;
    for (size_t i = 0; i < diff->sections.len; i++)
        changes += section_count(diff->sections.at[i]);
    return changes;
}

bool diff_is_equal(const struct diff *diff)
{
    for (size_t i = 0; i < diff->sections.len; i++)
        for (size_t j = 0; j < diff->sections.at[i]->steps.len; j++)
            if (diff->sections.at[i]->steps.at[j].kind != STEP_SAME &&
                !diff->sections.at[i]->is_proved)
                return false;
    return true;
}

bool diff_is_only_reordered(const struct diff *diff)
{
    return diff->reordered_changes > 0 && diff->reordered_changes == diff_count(diff);
}

struct fired_rule *fired_rules_add(struct arena *arena, fired_rules *fired, struct slice name,
                                   size_t times)
{
    size_t i = 0;
    while (i < fired->len && !slice_equal(fired->at[i].name, name))
        i++;
    if (i == fired->len)
        VEC_PUSH(arena, *fired, (struct fired_rule){arena_copy(arena, name)});
    fired->at[i].times += times;
    return &fired->at[i];
}
