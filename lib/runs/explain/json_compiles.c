#include "runs/explain/json.h"

#include "runs/explain/problem.h"
#include "runs/explain/steps.h"

void json_put_user_line(struct json_writer *json, const struct user_line *at)
{
    json_put_optional(json, "user_file", at->file);
    json_put_line(json, "user_line", at->line);
}

static void write_trouble(struct json_writer *json, const struct trouble *trouble)
{
    json_put_user_line(json, &trouble->at);
    json_put_optional(json, "caller_file", trouble->caller.file);
    json_put_line(json, "caller_line", trouble->caller.line);
    json_put_optional(json, "explanation", trouble->explanation);
    json_put_optional(json, "hint", trouble->hint);
}

static void write_costs(struct json_writer *json, const struct frame_compile *compile)
{
    static const char *const caches[CACHES] = {"aot_autograd", "fx_graph"};
    static const char *const results[CACHE_RESULTS] = {"hits", "misses", "bypasses"};
    json_put_amount(json, "seconds", compile->timing.seconds);
    json_put_phases(json, compile->timing.seconds >= 0 ? compile->timing.phases : NULL);
    json_begin_object(json, "caches");
    for (int cache = 0; cache < CACHES; cache++) {
        json_begin_object(json, caches[cache]);
        for (int result = 0; result < CACHE_RESULTS; result++)
            json_put_number(json, results[result], compile->caches[cache][result]);
        json_end_object(json);
    }
    json_end_object(json);
}

static void write_shapes(struct json_writer *json, const struct frame_compile *compile)
{
    static const char *const kinds[] = {"symbol", "guard", "specialization"};
    json_begin_array(json, "shapes");
    for (size_t i = 0; i < compile->shapes.len; i++) {
        const struct shape_note *note = compile->shapes.at[i];
        json_begin_object(json, NULL);
        json_put_text(json, "kind", kinds[note->kind]);
        json_put_optional(json, "symbol", note->symbol);
        json_put_optional(json, "source", note->source);
        json_put_optional(json, "value", note->text);
        json_put_user_line(json, &note->at);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_compile(struct json_writer *json, const struct frame_compile *compile,
                          struct arena *arena)
{
    json_begin_object(json, NULL);
    json_put_origin(json, &compile->origin);
    json_put_optional(json, "function", compile->function.name);
    json_put_text(json, "file", compile->file);
    json_put_line(json, "line", compile->line);
    json_put_bool(json, "failed", compile_failed(compile));
    json_put_text(json, "outcome", compile_result_name(compile->result));
    json_put_optional(json, "error", compile_error(arena, compile));
    write_trouble(json, compile_failed(compile) ? &compile->trouble : &(struct trouble){0});
    write_costs(json, compile);
    write_shapes(json, compile);
    json_end_object(json);
}

static void write_break(struct json_writer *json, const struct graph_break *entry, size_t times)
{
    json_begin_object(json, NULL);
    write_trouble(json, &entry->trouble);
    json_put_optional(json, "reason", entry->trouble.reason);
    json_put_number(json, "times", times);
    json_put_bool(json, "skips_frame", entry->skips_frame);
    json_put_text(json, "file", entry->file);
    json_put_line(json, "line", entry->line);
    json_put_slices(json, "other_reasons", entry->other_reasons);
    json_end_object(json);
}

static void write_problem(struct json_writer *json, const struct problem *problem,
                          struct arena *arena)
{
    static const char *const kinds[] = {"failure", "recompiles", "graph_break", "cuda_graph"};
    json_begin_object(json, NULL);
    json_put_text(json, "kind", kinds[problem->kind]);
    json_put_slice(json, "title", problem_title(arena, problem));
    json_put_slice(json, "reason", problem_reason(arena, problem));
    json_put_number(json, "times", problem->times);
    json_put_amount(json, "seconds", problem->seconds);
    json_end_object(json);
}

static void write_cuda_graph(struct json_writer *json, const struct problem *problem)
{
    json_begin_object(json, NULL);
    json_put_text(json, "cause", problem->cuda_graph->name);
    json_put_slice(json, "reason", problem->trouble->reason);
    json_put_user_line(json, &problem->trouble->at);
    json_put_text(json, "remedy", problem->cuda_graph->remedy);
    json_put_text(json, "risk", problem->cuda_graph->risk);
    json_put_number(json, "times", problem->times);
    json_put_text(json, "file", problem->place.file);
    json_put_line(json, "line", problem->place.line);
    json_end_object(json);
}

static void write_step(struct json_writer *json, const struct plan_step *step, struct arena *arena)
{
    static const char *const kinds[PLAN_STEP_KINDS] = {"setting", "edit", "fine", "withheld"};
    json_begin_object(json, NULL);
    json_put_text(json, "kind", kinds[step->kind]);
    json_put_text(json, "name", step->name);
    json_put_slice(json, "action", step->action);
    json_put_optional(json, "evidence", step_evidence(arena, step));
    json_put_optional(json, "risk", step->risk);
    json_put_number(json, "recompiles", step->recompiles);
    json_put_number(json, "graph_breaks", step->breaks);
    json_put_amount(json, "seconds", step->seconds > 0 ? step->seconds : -1);
    json_put_optional(json, "code", step->code);
    json_begin_array(json, "edits");
    VEC_EACH (const struct line_edit, edit, step->edits) {
        json_begin_object(json, NULL);
        json_put_user_line(json, &edit->at);
        json_put_optional(json, "is", edit->at.code);
        json_put_optional(json, "should_be", edit->should_be);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

void json_put_run(struct json_writer *json, const struct findings *findings)
{
    const struct run *run = findings->run;
    struct arena arena = {0};
    const struct run_costs costs = run_costs_of(&arena, run);
    const problem_vec cuda_graphs = cuda_graph_problems(&arena, run);
    const struct plan plan = plan_of(&arena, findings);
    json_begin_array(json, "compiles");
    VEC_EACH (const uint32_t, index, run->selected_compiles)
        write_compile(json, &run->compiles.all.at[*index], &arena);
    json_end_array(json);
    json_begin_array(json, "graph_breaks");
    VEC_EACH (const struct selected_break, each, run->selected_breaks)
        write_break(json, &run->compiles.breaks.at[each->index], each->times);
    json_end_array(json);
    json_begin_array(json, "problems");
    VEC_EACH (const struct problem, problem, plan.problems)
        write_problem(json, problem, &arena);
    json_end_array(json);
    json_put_times(json, &costs);
    json_put_misses(json, cache_misses(&arena, NULL, &costs));
    json_begin_array(json, "cuda_graphs");
    VEC_EACH (const struct problem, problem, cuda_graphs)
        write_cuda_graph(json, problem);
    json_end_array(json);
    size_t corrupt = 0, unknown = 0;
    for (const struct doc *doc = run->files.docs; doc < run->files.docs + run->files.count; doc++) {
        corrupt += doc->is_trace ? doc->corrupt.count : 0;
        unknown += doc->is_trace ? doc->unknown.count : 0;
    }
    json_put_number(json, "corrupt_records", corrupt);
    json_put_number(json, "unknown_records", unknown);
    json_begin_array(json, "plan");
    VEC_EACH (const struct plan_step, step, plan.steps)
        write_step(json, step, &arena);
    json_end_array(json);
    arena_free(&arena);
}
