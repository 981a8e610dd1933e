#include "compare/report/rows.h"

#include "base/core/random.h"
#include "base/core/testing.h"

/* A step for each letter: = the same, c changed, ~ an annotation that follows from the last c. */
static struct section section_of(struct arena *arena, struct slice letters)
{
    static const struct section_view view;
    struct section section = {.kind = &graph_kind, .view = &view};
    for (uint32_t i = 0; i < letters.len; i++) {
        const bool follows = letters.ptr[i] == '~';
        const struct step step = {.kind = letters.ptr[i] == '=' ? STEP_SAME : STEP_CHANGE,
                                  .only_annotations = follows,
                                  .element = {i, i}};
        VEC_PUSH(arena, section.steps, step);
    }
    return section;
}

/* The changes of one section, each annotation caused by the last other change. */
static struct rows plan(struct arena *arena, struct section *section,
                        const struct report_options *options)
{
    const struct diff diff = {.sections = {&section, 1}};
    struct instance instance = {0};
    struct edit edit = {.mark = {NOT_PROVED}};
    struct digest digest = {&diff, .instances = {&instance, 1}, .edits = {&edit, 1},
                            .arena = arena};
    for (uint32_t i = 0, cause = NONE; i < section->steps.len; i++) {
        const struct step *step = &section->steps.at[i];
        if (step->kind == STEP_SAME)
            continue;
        cause = step->only_annotations ? cause : (uint32_t)digest.changes.len;
        VEC_PUSH(arena, digest.changes,
                 (struct change){0, i, .cause = step->only_annotations ? cause : NONE});
    }
    uint32_t bounds[] = {0, (uint32_t)digest.changes.len};
    digest.first_change = bounds;
    return rows_plan(arena, &digest, 0, options);
}

static void check(const char *letters, struct report_options options, const char *expected)
{
    struct arena arena = {0};
    struct section section = section_of(&arena, slice_of(letters));
    const struct rows rows = plan(&arena, &section, &options);
    struct buf out = {.arena = &arena};
    for (size_t i = 0; i < rows.len; i++) {
        if (rows.at[i].is_gap) {
            buf_byte(&out, '(');
            gap_label(&section, &rows.at[i], &out);
            buf_byte(&out, ')');
        } else {
            buf_printf(&out, "%c%.0u", rows.at[i].is_change ? 'C' : '.', rows.at[i].count);
        }
    }
    assert_slice(buf_slice(&out), expected);
    arena_free(&arena);
}

TEST(context_surrounds_a_change_and_the_rest_is_a_gap)
{
    const struct report_options options = {.context = 1};
    check("====", options, "");
    check("===c==c====", options, "(2 unchanged nodes).C..C.(3 unchanged nodes)");
    check("==c", (struct report_options){.context = UINT32_MAX}, "..C");
}

TEST(annotations_fold_under_their_cause_unless_expanded)
{
    check("c~=~~", (struct report_options){.context = 1},
          "C3.(3 nodes, 2 with another annotation)");
    check("c~=~~", (struct report_options){.context = 1, .expand = true}, "CC.CC");
    check("~", (struct report_options){0}, "C");
}

TEST(rows_cover_every_step_once_and_account_for_every_change)
{
    struct random random = {1};
    for (int round = 0; round < 2000; round++) {
        char letters[40];
        for (size_t i = 0; i < sizeof letters; i++)
            letters[i] = "========c~"[random_below(&random, 10)];
        letters[random_below(&random, sizeof letters)] = 'c';
        struct arena arena = {0};
        struct section section = section_of(&arena, (struct slice){letters, sizeof letters});
        const struct report_options options = {.context = random_below(&random, 4)};
        const struct rows rows = plan(&arena, &section, &options);
        size_t next = 0, changes = 0;
        for (size_t i = 0; i < rows.len; i++) {
            assert_int_equal(rows.at[i].step, next);
            next += rows.at[i].is_gap ? rows.at[i].count : 1;
            changes += rows.at[i].is_change ? 1 + rows.at[i].count : 0;
        }
        assert_int_equal(next, sizeof letters);
        assert_int_equal(changes, section_count(&section));
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(context_surrounds_a_change_and_the_rest_is_a_gap),
        cmocka_unit_test(annotations_fold_under_their_cause_unless_expanded),
        cmocka_unit_test(rows_cover_every_step_once_and_account_for_every_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
