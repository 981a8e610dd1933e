#include "compare/stages/reports.h"

enum { MOST_OPERATORS = 8, MOST_UNPROVED = 4 };

struct printer {
    struct document *document;
    const struct report_options *options;
    struct arena *arena;
    size_t result_width;
    uint32_t not_compared; /* in any comparison */
    fired_rules fired;
    size_t proved_changes, proved_lowerings; /* stages */
};

static void print_stage(struct printer *printer, const struct stage *stage, enum style style,
                        struct slice result, struct slice place)
{
    const struct column columns[] = {{"stage", .least = 33},
                                     {"result", .least = printer->result_width},
                                     {"place", .is_code = true}};
    struct table table = {columns, COUNT_OF(columns), .indent = 2};
    struct buf name = {.arena = printer->arena};
    stage_name(stage, &name);
    table_add(printer->arena, &table, style, buf_slice(&name));
    table_add(printer->arena, &table, style, result);
    table_add(printer->arena, &table, STYLE_DIM, place);
    document_put(printer->document, (struct block){BLOCK_TABLE, .table = &table});
}

static void print_edits(struct printer *printer, const struct diff *diff)
{
    report_changes(printer->document, diff, printer->options);
    document_mark(printer->document, BLOCK_GAP);
}

static void note_caveats(struct printer *printer, const struct diff *diff)
{
    printer->not_compared |= diff->not_compared;
    VEC_EACH (const struct fired_rule, rule, diff->fired)
        fired_rules_add(printer->arena, &printer->fired, rule->name, rule->times);
}

/* Ends the report with its verdict, and with what that leaves out. */
static void finish(struct printer *printer, struct buf *verdict)
{
    document_mark(printer->document, BLOCK_GAP);
    document_verdict(printer->document, BLOCK_PARAGRAPH, STYLE_BOLD, buf_slice(verdict));
    struct buf line = {.arena = printer->arena};
    if (printer->not_compared) {
        buf_text(&line, "Not compared at every stage: ");
        facets_list(printer->not_compared, &line);
        buf_text(&line, printer->fired.len > 0 ? ". " : ".");
    }
    for (size_t i = 0; i < printer->fired.len; i++)
        buf_printf(&line, "%s%.*s%s", i == 0 ? "Rules fired: " : "",
                   SLICE_ARGS(printer->fired.at[i].name), i + 1 < printer->fired.len ? ", " : ".");
    if (line.len > 0)
        document_verdict(printer->document, BLOCK_NOTE, STYLE_PLAIN, buf_slice(&line));
}

static void print_item(struct printer *printer, enum style style, const char *sign,
                       struct slice text)
{
    struct sheet sheet = document_new_sheet(printer->document, printer->arena);
    sheet_line(&sheet);
    sheet_put(&sheet, style, slice_of(sign));
    sheet_hang(&sheet);
    sheet_flow(&sheet, STYLE_PLAIN, text);
    document_sheet(printer->document, &sheet);
}

/* The operators of which there are more on this side: "aten.mm.default 3", or "... 5→3". */
static void print_operators(struct printer *printer, const struct transition *transition,
                            enum side side, size_t most)
{
    struct buf list = {.arena = printer->arena};
    size_t found = 0;
    VEC_EACH (const struct named_count, counted, transition->operators.list) {
        if (counted->count[side] <= counted->count[!side] || found++ >= most)
            continue;
        buf_printf(&list, "%s%.*s×", list.len > 0 ? ", " : "", SLICE_ARGS(counted->name));
        if (counted->count[!side] > 0)
            buf_printf(&list, "%zu→%zu", counted->count[EXPECTED], counted->count[ACTUAL]);
        else
            buf_printf(&list, "%zu", counted->count[side]);
    }
    if (found > most)
        buf_printf(&list, ", and %zu more (--expand)", found - most);
    if (found > 0)
        print_item(printer, side == EXPECTED ? STYLE_REMOVED : STYLE_GOOD,
                   side == EXPECTED ? "    - " : "    + ", buf_slice(&list));
}

/* The edits of a lowering that are not proved, if that narrows anything down. */
static void print_unproved(struct printer *printer, const struct diff *diff)
{
    struct arena arena = {0};
    const struct digest digest = digest_of(&arena, diff, NULL);
    const size_t count = digest.harmless > 0 ? digest.edits.len - digest.harmless : 0;
    const size_t listed = printer->options->expand || count < MOST_UNPROVED ? count : MOST_UNPROVED;
    for (size_t i = 0; i < listed; i++) {
        const struct edit *edit = &digest.edits.at[i];
        const struct slice place = edit_place(&digest, edit), words = edit_words(&digest, edit);
        print_item(printer, STYLE_WARN, "    ? ",
                   arena_printf(&arena, "%.*s  %.*s", SLICE_ARGS(place), SLICE_ARGS(words)));
    }
    if (listed < count)
        print_item(printer, STYLE_WARN, "    ? ",
                   arena_printf(&arena, "and %zu more (--expand)", count - listed));
    arena_free(&arena);
}

/* Whether the joint passes ran since the stage before, with no stage of their own. They run before
 * a joint graph is partitioned, but after an inference graph is printed. */
static bool has_joint_passes(const struct stage *stage)
{
    return !stage->is_training && stage->from->phase >= PHASE_FORWARD &&
           stage->from->phase < PHASE_AFTER_JOINT && stage->phase > PHASE_AFTER_JOINT;
}

static void describe(const struct transition *transition, const struct stage *stage,
                     struct buf *out)
{
    if (transition->kind == TRANSITION_GENERATED) {
        output_code_describe(out, stage->item->code);
    } else if (transition->kind == TRANSITION_NONE || transition->kind == TRANSITION_LOWERED) {
        buf_count(out, transition->nodes, "node");
    } else if (transition->kind == TRANSITION_UNCHANGED) {
        buf_text(out, "no change");
    } else if (transition->kind == TRANSITION_RESHAPED) {
        buf_printf(out, "view → reshape ×%zu", diff_count(&transition->diff));
    } else {
        buf_count(out, diff_count(&transition->diff), "change");
        buf_text(out, has_joint_passes(stage) ? ", joint passes included" : "");
    }
    buf_text(out, transition->is_proved ? ", proved" : "");
}

static enum transition_kind print_transition(struct printer *printer,
                                             const struct pipeline *pipeline,
                                             const struct stage *stage)
{
    struct transition transition;
    transition_find(pipeline, stage, &transition);
    struct buf result = {.arena = &transition.diff.arena};
    describe(&transition, stage, &result);
    const bool lists =
        printer->options->expand
            ? transition.kind == TRANSITION_CHANGED || transition.kind == TRANSITION_RESHAPED
            : transition.kind == TRANSITION_CHANGED && !transition.is_proved;
    const bool is_lowering = transition.kind == TRANSITION_LOWERED;
    *(is_lowering ? &printer->proved_lowerings : &printer->proved_changes) += transition.is_proved;
    /* The counts of generated code outgrow the column, so those of its calls stand below. */
    struct slice cell = buf_slice(&result), calls = SLICE("");
    if (transition.kind == TRANSITION_GENERATED)
        slice_cut(cell, ", ", &cell, &calls);
    print_stage(printer, stage, lists ? STYLE_BOLD : STYLE_PLAIN, cell,
                stage_place(result.arena, stage));
    if (calls.len > 0)
        print_item(printer, STYLE_PLAIN, "    and ", calls);
    if (lists)
        print_edits(printer, &transition.diff);
    /* The counts take in both halves, so they stand under both. */
    if (stage->backward)
        print_transition(printer, pipeline, stage->backward);
    /* The counts are all that shows of the joint passes of training, so none is left out. */
    const bool lists_all =
        printer->options->expand || (stage->from && stage->from->phase == PHASE_JOINT);
    for (int side = 0; side < SIDES && (lists_all || !transition.is_proved); side++)
        print_operators(printer, &transition, side, lists_all ? SIZE_MAX : MOST_OPERATORS);
    if (is_lowering && !transition.is_proved)
        print_unproved(printer, &transition.diff);
    if (!is_lowering || transition.is_proved)
        note_caveats(printer, &transition.diff);
    arena_free(&transition.diff.arena);
    return transition.kind;
}

static void print_compile(struct printer *printer, const struct compile *compile, bool with_rank,
                          const char *only_in)
{
    struct buf name = {.arena = printer->arena};
    compile_name(compile, with_rank, &name);
    if (only_in)
        buf_printf(&name, ": only in %s", only_in);
    document_mark(printer->document, BLOCK_GAP);
    document_text(printer->document, BLOCK_HEADING, STYLE_INFO, buf_slice(&name));
}

void passes_report(struct document *document, const struct pipeline *pipeline,
                   const struct report_options *options)
{
    struct arena arena = {0};
    struct printer printer = {document, options, &arena, sizeof "100 nodes, proved"};
    document_text(document, BLOCK_TITLE, STYLE_PLAIN,
                  arena_printf(&arena, "The passes of %s", pipeline->name));
    size_t compared = 0, changed = 0;
    for (size_t i = 0; i < pipeline->compiles.len; i++) {
        const struct compile *compile = pipeline->compiles.at[i];
        print_compile(&printer, compile, pipeline->has_ranks, NULL);
        const struct stage *printed = NULL;
        for (size_t j = 0; j < compile->stages.len; j++) {
            const struct stage *stage = compile->stages.at[j];
            if (stage == printed)
                continue;
            const enum transition_kind kind = print_transition(&printer, pipeline, stage);
            printed = stage->backward ? stage->backward : printed;
            compared += kind != TRANSITION_NONE && kind != TRANSITION_LOWERED &&
                        kind != TRANSITION_GENERATED;
            changed += kind == TRANSITION_CHANGED || kind == TRANSITION_RESHAPED;
        }
    }
    struct buf verdict = {.arena = &arena};
    buf_count(&verdict, pipeline->compiles.len, "compile");
    if (compared == 0) {
        buf_text(&verdict, "; no two stages are comparable. TORCH_TRACE=DIR records Inductor's.");
    } else {
        buf_printf(&verdict, "; the graph changed at %zu of ", changed);
        buf_count(&verdict, compared, "comparable stage");
        if (printer.proved_changes > 0)
            buf_printf(&verdict, ", and is proved to compute the same at %zu of those",
                       printer.proved_changes);
        buf_byte(&verdict, '.');
    }
    if (printer.proved_lowerings > 0)
        buf_printf(&verdict, " %s proved.", counted(&arena, printer.proved_lowerings, "lowering"));
    finish(&printer, &verdict);
    arena_free(&arena);
}

static void print_pair(struct printer *printer, const struct divergence *divergence,
                       const struct stage_pair *pair)
{
    const struct stage *stage = either_stage(pair);
    struct buf result = {.arena = printer->arena};
    if (pair->agreement == AGREEMENT_ONE_SIDED) {
        print_stage(printer, stage, STYLE_PLAIN, SLICE("in one run only"),
                    stage_place(result.arena, stage));
        return;
    }
    struct diff diff;
    pipeline_compare(&divergence->runs[ACTUAL], pair->stage[EXPECTED], stage, &diff);
    buf_text(&result, pair->agreement == AGREEMENT_DIVERGES ? "diverges: " : "");
    if (pair->agreement == AGREEMENT_SAME)
        buf_text(&result, diff_count(&diff) > 0 ? "equivalent" : "same");
    else
        buf_count(&result, diff_count(&diff), "change");
    const bool lists = pair->agreement == AGREEMENT_DIVERGES ||
                       (diff_count(&diff) > 0 && printer->options->expand);
    print_stage(printer, stage, lists ? STYLE_BOLD : STYLE_PLAIN, buf_slice(&result),
                arena_printf(&diff.arena, "%s %s", diff.name[EXPECTED], diff.name[ACTUAL]));
    if (lists)
        print_edits(printer, &diff);
    note_caveats(printer, &diff);
    note_caveats(printer, &divergence->runs[EXPECTED].scrubs);
    arena_free(&diff.arena);
}

static void describe_parting(const struct divergence *divergence, struct buf *out)
{
    if (!divergence->first_compile) {
        buf_printf(out, "The runs agree at the %s that both print",
                   counted(out->arena, divergence->compared, "stage"));
        if (divergence->one_sided > 0)
            buf_printf(out, "; %zu more could not be compared", divergence->one_sided);
    } else {
        buf_text(out, "The runs first part in ");
        compile_name(either_compile(divergence->first_compile), divergence->has_ranks, out);
        buf_text(out, divergence->first_stage ? ": " : ", which only one of them has");
        if (divergence->first_stage)
            stage_name(either_stage(divergence->first_stage), out);
    }
    buf_byte(out, '.');
}

void divergence_report(struct document *document, const struct divergence *divergence,
                       const struct report_options *options)
{
    struct arena arena = {0};
    struct printer printer = {document, options, &arena, sizeof "diverges: 100 changes"};
    document_text(document, BLOCK_TITLE, STYLE_PLAIN,
                  arena_printf(&arena, "The passes of %s → %s", divergence->runs[EXPECTED].name,
                               divergence->runs[ACTUAL].name));
    VEC_EACH (const struct staged_pair, pair, divergence->compiles) {
        const char *only_in = !pair->compile[EXPECTED] ? divergence->runs[ACTUAL].name
                              : !pair->compile[ACTUAL] ? divergence->runs[EXPECTED].name
                                                       : NULL;
        print_compile(&printer, either_compile(pair), divergence->has_ranks, only_in);
        for (size_t j = 0; j < pair->stages.len; j++)
            print_pair(&printer, divergence, &pair->stages.at[j]);
    }
    struct buf verdict = {.arena = &arena};
    describe_parting(divergence, &verdict);
    finish(&printer, &verdict);
    arena_free(&arena);
}
