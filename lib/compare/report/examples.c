#include "compare/report/layouts.h"

#include "base/render/clip.h"
#include "base/render/document.h"

enum { FEW_NODES = 16, FEW_LINES = 200, USUAL_CONTEXT = 2, HEADING_BYTES = 64 };
/* A report takes a small screen, and a tall one if it has more to say. */
enum { SMALL_SCREEN = 24, TALL_SCREEN = 40, LINES_PER_EDIT = 8, FRAME_LINES = 3, GUTTER = 16 };
enum { ROWS_OF_BLOCK = 4, ROWS_OF_WHOLE = 8 };

/* How many differences have the standing of the first. The others get only the room that is left.
 */
static size_t foremost_edits(const struct digest *digest)
{
    const struct edit *edits = digest->edits.at;
    size_t count = 0;
    while (count < digest->edits.len && edits[count].standing == edits[0].standing &&
           edit_is_difference(digest, &edits[count]))
        count++;
    return count;
}

bool lists_every_change(const struct digest *digest, const struct report_options *options)
{
    size_t nodes = 0, lines = 0;
    if (options->expand)
        return true;
    /* In order, a harmless change could come first. */
    if (foremost_edits(digest) < digest->edits.len)
        return false;
    for (size_t i = 0; i < digest->edits.len; i++) {
        const struct instance *instance = &digest->instances.at[digest->edits.at[i].first];
        if (digest->edits.at[i].times > 1 || instance->kind == EDIT_BLOCK)
            return false;
        nodes += instance->kind == EDIT_LINES   ? 0
                 : instance->kind == EDIT_WHOLE ? 1
                                                : instance->changes.len;
        lines += instance->kind == EDIT_LINES ? instance->changes.len : 0;
    }
    for (uint32_t i = 0; i < digest->changes.len && digest->edits.len > 1; i++)
        nodes += digest->changes.at[i].cause != NONE && !change_step(digest, i)->only_annotations;
    return nodes <= FEW_NODES && lines <= FEW_LINES;
}

/* The `most` changes that say most, in reading order. */
static index_vec choose_changes(const struct digest *digest, const struct instance *instance,
                                size_t most)
{
    size_t room[CHANGE_RANKS] = {0};
    const bool ranked = instance->kind != EDIT_WHOLE;
    for (size_t i = 0; i < instance->changes.len; i++)
        room[ranked ? change_rank(digest, instance->changes.at[i]) : 0]++;
    for (int rank = 0; rank < CHANGE_RANKS; rank++) {
        room[rank] = smaller(room[rank], most);
        /* A wrapper's call says it all. */
        most = instance->kind == EDIT_WRAPPER && room[rank] > 0 && most < SIZE_MAX / 2 &&
                       rank == RANK_WRAPPER_CALL
                   ? 0
                   : most - room[rank];
    }
    index_vec chosen = {0};
    for (size_t i = 0; i < instance->changes.len; i++) {
        size_t *left = &room[ranked ? change_rank(digest, instance->changes.at[i]) : 0];
        if (*left > 0) {
            --*left;
            VEC_PUSH(digest->arena, chosen, instance->changes.at[i]);
        }
    }
    return chosen;
}

/* Context ends at another edit. */
static bool is_context(const struct section *section, uint32_t step)
{
    return step < section->steps.len &&
           (section->steps.at[step].kind == STEP_SAME || section->steps.at[step].only_annotations);
}

struct example example_of(const struct digest *digest, const struct edit *edit, uint32_t context,
                          size_t most)
{
    const struct instance *instance = &digest->instances.at[edit->first];
    const struct section *section = instance_section(digest, instance);
    const index_vec chosen = choose_changes(digest, instance, most);
    const bool has_operators = change_rank(digest, instance_lead(digest, instance)) < RANK_LEAF;
    struct rows rows = {.left_out = instance->changes.len - chosen.len};
    for (uint32_t i = 0, next = 0; i < chosen.len; i++) {
        const uint32_t step = digest->changes.at[chosen.at[i]].step;
        const uint32_t end = i + 1 < chosen.len ? digest->changes.at[chosen.at[i + 1]].step : NONE;
        const uint32_t reach =
            has_operators && change_rank(digest, chosen.at[i]) >= RANK_LEAF ? 0 : context;
        uint32_t start = step;
        while (start > next && step - start < reach && is_context(section, start - 1))
            start--;
        for (next = start;
             next <= step || (next < end && next - step <= reach && is_context(section, next));
             next++)
            VEC_PUSH(digest->arena, rows, (struct row){.is_change = next == step, .step = next});
    }
    return (struct example){edit, section, rows};
}

static size_t height_of_text(span_vec spans)
{
    size_t columns = GUTTER;
    for (size_t i = 0; i < spans.len; i++)
        columns += spans.at[i].text.len;
    return spans.len > 0 ? screen_lines(columns) : 0;
}

/* As plain text takes it, with carets. */
static size_t height_of(const struct example *example)
{
    struct arena arena = {0};
    struct buf source = {.arena = &arena}, remarks = source;
    size_t lines = 2 + (example->rows.left_out > 0);
    for (size_t i = 0; i < example->rows.len; i++) {
        const struct row *row = &example->rows.at[i];
        const struct step *step = &example->section->steps.at[row->step];
        span_vec spans[SIDES];
        step_spans(&arena, example->section, step, false, spans);
        const size_t older = height_of_text(spans[EXPECTED]), newer = height_of_text(spans[ACTUAL]);
        lines += !row->is_change || step->kind == STEP_MOVE ? newer
                 : step->kind == STEP_CHANGE                ? older + newer + larger(older, newer)
                                                            : older + newer;
        if (!row->is_change)
            continue;
        remarks.len = 0;
        row_remarks(example->section, row, &remarks);
        lines += remarks.len > 0 ? screen_lines(GUTTER + remarks.len) : 0;
        lines += step_names_new_source(example->section, step, &source)
                     ? screen_lines(source.len + 2)
                     : 0;
    }
    arena_free(&arena);
    return lines;
}

static size_t most_rows(const struct digest *digest, const struct edit *edit)
{
    const enum edit_kind kind = digest->instances.at[edit->first].kind;
    return kind == EDIT_BLOCK ? ROWS_OF_BLOCK : kind == EDIT_WHOLE ? ROWS_OF_WHOLE : EXAMPLE_ROWS;
}

/* Fills `examples` while they fit, and says whether all of the foremost edits did. */
static bool try_examples(const struct digest *digest, uint32_t context, size_t most, size_t room,
                         example_vec *examples)
{
    examples->len = 0;
    for (size_t i = 0; i < digest->edits.len && edit_is_difference(digest, &digest->edits.at[i]);
         i++) {
        const struct edit *edit = &digest->edits.at[i];
        const struct example example =
            example_of(digest, edit, context, smaller(most, most_rows(digest, edit)));
        const size_t height = height_of(&example);
        if (height > room)
            return i >= foremost_edits(digest);
        room -= height;
        VEC_PUSH(digest->arena, *examples, example);
    }
    return true;
}

example_vec examples_for_screen(const struct digest *digest, size_t used,
                                const struct report_options *options)
{
    static const size_t shorter[] = {16, 12, 10, 8, 6, 5, 4};
    example_vec examples = {0};
    const size_t wanted =
        LINES_PER_EDIT *
        (digest->diff->options.equivalent ? foremost_edits(digest) : digest->edits.len);
    const size_t screen = larger(SMALL_SCREEN, smaller(wanted, TALL_SCREEN));
    used += FRAME_LINES + diff_is_only_reordered(digest->diff);
    /* Who asks for more context than usual does not mind the length. */
    const size_t room = used >= screen                     ? 0
                        : options->context > USUAL_CONTEXT ? SIZE_MAX
                                                           : screen - used;
    bool all_fit = try_examples(digest, options->context, EXAMPLE_ROWS, room, &examples);
    for (uint32_t context = options->context > USUAL_CONTEXT ? 0 : options->context;
         !all_fit && context-- > 0;)
        all_fit = try_examples(digest, context, EXAMPLE_ROWS, room, &examples);
    for (size_t i = 0; !all_fit && i < COUNT_OF(shorter); i++)
        all_fit = try_examples(digest, 0, shorter[i], room, &examples);
    return examples;
}

struct slice example_heading(const struct digest *digest, const struct example *example)
{
    const struct instance *instance = &digest->instances.at[example->edit->first];
    const struct slice summary = edit_summary(digest, example->edit);
    const struct slice kept = clip_bytes(summary, HEADING_BYTES);
    struct buf out = {.arena = digest->arena};
    const struct item *item = section_item(example->section);
    if (example->section->depth > 0 ||
        (item && item->origin.compile_id.len + item->origin.artifact.len > 0))
        section_heading(example->section, &out);
    buf_text(&out, out.len > 0 ? ", " : "");
    const struct slice place = instance_place(digest, instance);
    buf_add(&out, place);
    /* A source line says itself which of its runs this is. */
    if (example->edit->times > 1 && !slice_ends(place, ")"))
        buf_printf(&out, " (1 of %u)", example->edit->times);
    buf_printf(&out, ": %.*s%s", SLICE_ARGS(kept), kept.len < summary.len ? ELLIPSIS : "");
    return buf_slice(&out);
}
