#include "compare/stages/reports.h"

#include "compare/diff/proofs.h"

static void put_compile(struct json_writer *json, const struct compile *compile)
{
    json_put_optional(json, "compile_id", compile->origin.compile_id);
    json_put_index(json, "rank", compile->origin.rank);
    json_put_optional(json, "folder", compile->folder);
}

static void put_stage(struct json_writer *json, const struct stage *stage)
{
    json_put_text(json, "stage", phases[stage->phase].key);
    json_put_bool(json, "backward", stage->is_backward);
    json_put_index(json, "part", stage->part > 0 ? stage->part : NONE);
}

static void put_place(struct json_writer *json, const char *key, const struct stage *stage)
{
    if (!stage) {
        json_put_null(json, key);
        return;
    }
    json_begin_object(json, key);
    json_put_text(json, "file", stage->item->lines.file);
    json_put_line(json, "line", item_line(stage->item));
    json_end_object(json);
}

static void put_operators(struct json_writer *json, const struct transition *transition)
{
    json_begin_array(json, "operators");
    VEC_EACH (const struct named_count, counted, transition->operators.list) {
        json_begin_object(json, NULL);
        json_put_slice(json, "name", counted->name);
        json_put_number(json, "before", counted->count[EXPECTED]);
        json_put_number(json, "after", counted->count[ACTUAL]);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_counts(struct json_writer *json, const struct output_code *code)
{
    json_put_number(json, "kernels", code->kernels.len);
    json_put_number(json, "extern_calls", output_code_count(code, ACTION_EXTERN));
    json_put_number(json, "fallbacks", output_code_count(code, ACTION_FALLBACK));
}

static void put_transition(struct json_writer *json, const struct pipeline *pipeline,
                           const struct stage *stage)
{
    static const char *const results[] = {[TRANSITION_UNCHANGED] = "unchanged",
                                          [TRANSITION_RESHAPED] = "changed",
                                          [TRANSITION_CHANGED] = "changed",
                                          [TRANSITION_LOWERED] = "lowered",
                                          [TRANSITION_GENERATED] = "generated"};
    struct transition transition;
    transition_find(pipeline, stage, &transition);
    json_begin_object(json, NULL);
    put_stage(json, stage);
    put_place(json, "at", stage);
    put_place(json, "from", stage->from);
    json_put_number(json, "nodes", transition.nodes);
    json_put_text(json, "result", results[transition.kind]);
    json_put_bool(json, "proved", transition.is_proved || transition.kind == TRANSITION_UNCHANGED);
    if (transition.is_proved)
        report_json_harmless(json, diff_harmless_kinds(&transition.diff));
    if (transition.kind == TRANSITION_LOWERED)
        put_operators(json, &transition);
    else if (transition.kind == TRANSITION_GENERATED)
        put_counts(json, stage->item->code);
    else if (transition.kind != TRANSITION_NONE)
        report_json(json, "diff", &transition.diff, NULL);
    json_end_object(json);
    arena_free(&transition.diff.arena);
}

void passes_json(FILE *out, const struct pipeline *pipeline)
{
    struct json_writer json = {.out = out};
    json_begin_object(&json, NULL);
    json_begin_array(&json, "compiles");
    for (size_t i = 0; i < pipeline->compiles.len; i++) {
        const struct compile *compile = pipeline->compiles.at[i];
        json_begin_object(&json, NULL);
        put_compile(&json, compile);
        json_begin_array(&json, "stages");
        for (size_t j = 0; j < compile->stages.len; j++)
            put_transition(&json, pipeline, compile->stages.at[j]);
        json_end_array(&json);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}

static void put_pair(struct json_writer *json, const struct divergence *divergence,
                     const struct stage_pair *pair)
{
    static const char *const results[] = {[AGREEMENT_SAME] = "same",
                                          [AGREEMENT_DIVERGES] = "parts",
                                          [AGREEMENT_FOLLOWS] = "follows",
                                          [AGREEMENT_ONE_SIDED] = "one_sided"};
    json_begin_object(json, NULL);
    put_stage(json, either_stage(pair));
    put_place(json, "expected", pair->stage[EXPECTED]);
    put_place(json, "actual", pair->stage[ACTUAL]);
    json_put_text(json, "result", results[pair->agreement]);
    if (pair->agreement != AGREEMENT_ONE_SIDED) {
        struct diff diff;
        pipeline_compare(&divergence->runs[ACTUAL], pair->stage[EXPECTED], pair->stage[ACTUAL],
                         &diff);
        report_json(json, "diff", &diff, NULL);
        arena_free(&diff.arena);
    }
    json_end_object(json);
}

static void put_first_difference(struct json_writer *json, const struct divergence *divergence)
{
    if (!divergence->first_compile) {
        json_put_null(json, "parts_at");
        return;
    }
    json_begin_object(json, "parts_at");
    put_compile(json, either_compile(divergence->first_compile));
    if (divergence->first_stage)
        put_stage(json, either_stage(divergence->first_stage));
    else
        json_put_null(json, "stage");
    json_end_object(json);
}

void divergence_json(FILE *out, const struct divergence *divergence)
{
    struct json_writer json = {.out = out};
    json_begin_object(&json, NULL);
    json_put_bool(&json, "equal", !divergence->first_compile);
    put_first_difference(&json, divergence);
    json_begin_array(&json, "compiles");
    VEC_EACH (const struct staged_pair, pair, divergence->compiles) {
        json_begin_object(&json, NULL);
        put_compile(&json, either_compile(pair));
        json_put_text(&json, "only_in",
                      !pair->compile[EXPECTED] ? "actual"
                      : !pair->compile[ACTUAL] ? "expected"
                                               : NULL);
        json_begin_array(&json, "stages");
        for (size_t j = 0; j < pair->stages.len; j++)
            put_pair(&json, divergence, &pair->stages.at[j]);
        json_end_array(&json);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}
