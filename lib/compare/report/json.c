#include "compare/report/comparison.h"

#include "compare/diff/proofs.h"
#include "compare/report/rows.h"
#include "read/item/kinds.h"

static void write_change(struct json_writer *json, const struct section *section,
                         const struct step *step, uint32_t edit, struct buf *text)
{
    static const char *const kinds[] = {"same", "insert", "delete", "change", "move"};
    _Static_assert(COUNT_OF(kinds) == STEP_KINDS, "one name per kind");

    json_begin_object(json, NULL);
    json_put_text(json, "kind", kinds[step->kind]);
    json_put_line(json, "expected_line", section_line(section, step, EXPECTED));
    json_put_line(json, "actual_line", section_line(section, step, ACTUAL));
    if (step->only_annotations)
        json_put_bool(json, "only_annotations", true);
    json_put_text(json, "item", section->kind->name);
    for (int side = 0; side < SIDES; side++) {
        if (step->element[side] == NONE)
            continue;
        text->len = 0;
        section->view->text(section, side, step->element[side], text);
        json_put_slice(json, side == EXPECTED ? "expected" : "actual", buf_slice(text));
    }
    text->len = 0;
    if (section->view->explain)
        section->view->explain(section, step, text);
    if (text->len > 0)
        json_put_slice(json, "what", buf_slice(text));
    json_put_number(json, "edit", edit);
    json_end_object(json);
}

void report_json_caveats(struct json_writer *json, uint32_t not_compared, fired_rules fired)
{
    json_begin_array(json, "not_compared");
    for (int facet = 0; facet < FACETS; facet++)
        if (not_compared & FACET_BIT(facet))
            json_put_text(json, NULL, facet_name(facet));
    json_end_array(json);
    json_begin_array(json, "rules_fired");
    VEC_EACH (const struct fired_rule, rule, fired) {
        json_begin_object(json, NULL);
        json_put_slice(json, "name", rule->name);
        json_put_number(json, "times", rule->times);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_mark(struct json_writer *json, const struct digest *digest,
                       const struct edit *edit)
{
    if (edit->standing == STANDING_HARMLESS) {
        json_put_text(json, "harmless", harmless_name(edit->mark.word));
        return;
    }
    json_put_null(json, "harmless");
    struct buf text = {.arena = digest->arena};
    obstacle_print(&text, edit->mark.obstacle);
    if (text.len > 0)
        json_put_slice(json, "blocked_by", buf_slice(&text));
    if (edit->mark.word == NOT_PROVED)
        return;
    json_begin_array(json, "harmless_with");
    if (edit->mark.waivers & WAIVE_DETACH)
        json_put_text(json, NULL, harmless_name(HARMLESS_DETACH));
    if (edit->mark.waivers & WAIVE_CHECKS)
        json_put_text(json, NULL, harmless_name(HARMLESS_CHECKS));
    json_end_array(json);
}

static void write_edit(struct json_writer *json, const struct digest *digest,
                       const struct edit *edit)
{
    json_begin_object(json, NULL);
    json_put_slice(json, "summary", edit_summary(digest, edit));
    json_put_number(json, "times", edit->times);
    write_mark(json, digest, edit);
    json_put_slices(json, "modules", edit_modules(digest, edit));
    json_end_object(json);
}

void report_json_fields(struct json_writer *json, const struct diff *diff, const char *module)
{
    struct arena arena = {0};
    const struct digest digest = digest_of(&arena, diff, module);
    json_put_bool(json, "equal", diff_is_equal(diff));
    json_put_bool(json, "equivalent", diff_is_equivalent(diff));
    json_put_bool(json, "only_reordered", diff_is_only_reordered(diff));
    report_json_caveats(json, diff->not_compared, diff->fired);
    json_put_number(json, "renamed", diff->renamed);
    json_put_number(json, "unparsed_lines", diff->unparsed_lines);
    json_put_number(json, "skipped_lines", diff->skipped_lines);
    if (diff->options.equivalent)
        json_put_number(json, "proved_changes", excused_changes(&digest));
    if (module)
        json_put_number(json, "changes_outside", digest.outside);

    json_begin_array(json, "edits");
    for (size_t i = 0; i < digest.edits.len; i++)
        write_edit(json, &digest, &digest.edits.at[i]);
    json_end_array(json);
    struct buf text = {.arena = &arena};
    json_begin_array(json, "changes");
    for (uint32_t i = 0; i < digest.changes.len; i++) {
        const struct change *change = &digest.changes.at[i];
        if (change->edit != NONE && !(change->outside && change->cause != NONE) &&
            !change_is_excused(&digest, change))
            write_change(json, diff->sections.at[change->section], change_step(&digest, i),
                         change->edit, &text);
    }
    json_end_array(json);
    arena_free(&arena);
}

void report_json(struct json_writer *json, const char *key, const struct diff *diff,
                 const char *module)
{
    json_begin_object(json, key);
    report_json_fields(json, diff, module);
    json_end_object(json);
}

void report_json_harmless(struct json_writer *json, unsigned kinds)
{
    json_begin_array(json, "harmless_edits");
    for (enum harmless word = 0; word < NOT_PROVED; word++)
        if (kinds & 1U << word)
            json_put_text(json, NULL, harmless_name(word));
    json_end_array(json);
}
