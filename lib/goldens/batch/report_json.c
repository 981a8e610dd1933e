#include "goldens/batch/reports.h"

#include "compare/prove/marks.h"
#include "compare/report/comparison.h"

static const char *const verdicts[] = {
    [VERDICT_PENDING] = "unknown",     [VERDICT_IDENTICAL] = "identical",
    [VERDICT_EQUAL] = "equal",         [VERDICT_REORDERED] = "reordered",
    [VERDICT_DIFFERENT] = "different", [VERDICT_MISSING] = "missing",
    [VERDICT_ORPHANED] = "orphaned",   [VERDICT_ADDED] = "unknown",
    [VERDICT_REMOVED] = "unknown",     [VERDICT_UNKNOWN] = "unknown",
};
_Static_assert(COUNT_OF(verdicts) == VERDICTS, "one name per verdict");

static void write_diff(struct json_writer *json, const struct golden *golden)
{
    struct opened opened;
    struct error err;
    if (golden_open(golden, &opened, &err))
        report_json(json, "diff", &opened.comparison.diff, NULL);
    opened_close(&opened);
}

/* "edit" is shared by the goldens whose "edits" are the same. */
static void write_edit_numbers(struct json_writer *json, index_vec edits, struct intern *sets)
{
    VEC_SORT(edits, compare_numbers);
    const struct slice set = VEC_BYTES(edits);
    json_put_index(json, "edit", edits.len > 0 ? intern_borrow(sets, set) : NONE);
    json_begin_array(json, "edits");
    for (size_t i = 0; i < edits.len; i++)
        json_put_number(json, NULL, edits.at[i]);
    json_end_array(json);
}

static void write_golden(struct json_writer *json, const struct golden *golden, index_vec edits,
                         struct intern *sets)
{
    json_begin_object(json, NULL);
    json_put_text(json, "file", golden->texts[EXPECTED].name);
    json_put_line(json, "line", golden->line);
    json_put_text(json, "verdict", verdicts[golden->verdict]);
    json_put_text(json, "label", golden_badge(golden).words);
    if (golden->is_proved)
        report_json_harmless(json, golden->harmless);
    if (golden->reason)
        json_put_text(json, "reason", golden->reason);
    json_put_optional(json, "name", slice_of(golden->name ? golden->name : ""));
    json_put_bool(json, "failed", golden_fails(golden));
    if (golden->xfail)
        json_put_text(json, "xfail", golden->xfail);
    if (golden->outcome == OUTCOME_WRITTEN)
        json_put_text(json, "written", golden->own_path ? golden->own_path : golden->path);
    write_edit_numbers(json, edits, sets);
    report_json_caveats(json, golden->not_compared, golden->fired);
    if (golden_has_diff(golden) || golden->is_proved)
        write_diff(json, golden);
    json_end_object(json);
}

void batch_report_json(FILE *out, const struct batch *batch)
{
    struct arena arena = {0};
    struct json_writer json = {.out = out};
    const struct edit_groups groups = edit_groups_of(&arena, batch, NULL);
    struct intern sets = {.arena = &arena};
    json_begin_object(&json, NULL);
    json_put_number(&json, "failures", batch_count_failures(batch));
    json_begin_array(&json, "goldens");
    for (size_t i = 0; i < batch->goldens.len; i++)
        write_golden(&json, &batch->goldens.at[i], groups.edits_of[i], &sets);
    json_end_array(&json);
    json_begin_array(&json, "edits");
    for (size_t i = 0; i < groups.edits.len; i++) {
        json_begin_object(&json, NULL);
        json_put_optional(&json, "summary", groups.edits.at[i].summary);
        json_put_number(&json, "goldens", groups.edits.at[i].goldens.len);
        json_put_number(&json, "times", groups.edits.at[i].times);
        json_put_text(&json, "harmless", harmless_name(harmless_word(groups.edits.at[i].mark)));
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
    arena_free(&arena);
}
