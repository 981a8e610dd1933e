#include "runs/diagnose/problems.h"

#include "read/item/cost.h"

#define MOVE_OUT "Move it out of the compiled function, or compile the code around it in two parts."
#define RERECORDED "recorded again and again"

/* The first whose sign the reason holds. */
static const struct cuda_graph_cause causes[] = {
    {"many_sizes", "distinct sizes",
     "Each size gets a recording of its own, which costs time and GPU memory.",
     "Pad the inputs to a few fixed sizes, or set "
     "torch._inductor.config.triton.cudagraph_skip_dynamic_graphs = True. If it is an int that "
     "varies, pass it as a tensor on the GPU.",
     "Padding must be masked out. With the setting, dynamic sizes run without CUDA graphs, and "
     "under PyTorch 2.11 fixed ones can too.",
     .fate = RERECORDED, .needs_log = true},
    {"moving_inputs", "re-recording limit",
     "A parameter, a buffer or an earlier output was at a new address in each call, and each "
     "address is recorded anew.",
     "Update such tensors in place, with copy_(), and do not assign new ones.",
     "Whatever still holds the old tensor sees the new values.", .fate = RERECORDED,
     .needs_log = true},
    {"pending_backward", "Unable to hit fast path",
     "Outputs of an earlier call still await their backward, so their memory cannot be used again.",
     "Run inference under torch.no_grad(), or call torch.compiler.cudagraph_mark_step_begin() "
     "before each step.",
     "A new step overwrites the outputs of the last; clone those that you keep.",
     .needs_log = true},
    {"partition", "cudagraph partition",
     "The operator runs outside CUDA graphs, and the code on each side is recorded on its own.",
     "Keep that work on the GPU, or move it out of the compiled function.", .fate = "split",
     .needs_log = true},
    {"forbidden_call", "CUDA error: operation ",
     "While the graph was recorded, the code made a call that a recording forbids. Most often it "
     "waited for the GPU, as .item(), .cpu() and the print of a tensor do.",
     "In a custom operator, remove that call, or give the operator "
     "tags=torch.Tag.cudagraph_unsafe, so that Inductor does not record it. Inside a "
     "torch.cuda.graph() of your own, move the call out, and run each compiled function once "
     "before the capture.",
     "A tagged operator splits the CUDA graph, or has all of it skipped.", .fate = "not recorded",
     .needs_log = true},
    {"cpu_tensor", "cpu device", "A CUDA graph holds only work on the GPU.",
     "Make that tensor on the GPU, or move it there before the compiled function is called. A "
     "Python float that varies is such a tensor too."},
    {"several_devices", "multiple device", "A CUDA graph runs on one GPU.",
     "Compile the part for each device as a function of its own."},
    {"mutated_input", "mutat",
     "A CUDA graph works on copies of its inputs, so the caller would not see the write.",
     "Keep the tensor in one place: make it a buffer of the module, or call "
     "torch._dynamo.mark_static_address on it and empty the compile cache. Otherwise return the "
     "new value, and clone() it outside the compiled function.",
     "Another tensor in its place is then recorded or compiled anew.", .needs_log = true},
    {"dynamic_sizes", "cudagraph_skip_dynamic_graphs",
     "The graph has dynamic sizes, and a setting says to skip such graphs.",
     "Turn that setting off, and pad the inputs to a few fixed sizes.",
     "Each size is then a recording, and padding must be masked out."},
    {"control_flow", "control flow operator", "A recording cannot choose a branch.", MOVE_OUT},
    {"incompatible_op", "compatible",
     "The operator waits for the GPU, or the size of its result depends on data.", MOVE_OUT,
     "If that size varies, the second part is recorded for each size."},
    {"other", "", "The graph launches its kernels one by one.",
     "Remove what the reason names, or compile this function without CUDA graphs."},
};

const struct cuda_graph_cause *cuda_graph_cause_named(struct slice name)
{
    const struct cuda_graph_cause *cause = causes;
    while (*cause->sign && !slice_is(name, cause->name))
        cause++;
    return cause;
}

static const struct cuda_graph_cause *cause_of(struct slice reason)
{
    const struct cuda_graph_cause *cause = causes;
    while (*cause->sign && !slice_contains(reason, cause->sign))
        cause++;
    return cause;
}

/* The warning about sizes is a paragraph, of which only the number is news. */
static struct slice short_reason(struct arena *arena, struct slice reason)
{
    struct slice before, rest;
    if (!slice_cut(reason, "We have observed ", &before, &rest))
        return slice_upto(reason, slice_find(reason, ". "));
    const struct slice count = slice_take(&rest, is_digit);
    return arena_printf(arena, "at least %.*s distinct input sizes", SLICE_ARGS(count));
}

static struct problem problem_of(struct arena *arena, const struct run *run, const struct doc *doc,
                                 const struct cost *cost)
{
    static const struct function unknown;
    const struct cuda_graph_cause *cause = cause_of(cost->cuda_graph.reason);
    const struct frame_compile *compile =
        compiles_find(&run->compiles, doc->name, cost->line, &cost->origin);
    struct trouble *trouble = ARENA_NEW(arena, struct trouble, 1);
    *trouble = (struct trouble){.reason = short_reason(arena, cost->cuda_graph.reason),
                                .explanation = slice_of(cause->explanation),
                                .at = cost->cuda_graph.at};
    return (struct problem){PROBLEM_CUDA_GRAPH,
                            .seconds = -1,
                            .cuda_graph = cause,
                            .trouble = trouble,
                            .function = compile ? &compile->function : &unknown,
                            .place = place_at(doc->name, cost->line),
                            .at = trouble->at,
                            .remedy = slice_of(cause->remedy),
                            .risk = slice_of(cause->risk ? cause->risk : "")};
}

/* A log and a trace of one process both have a warning, which counts once. */
struct mentions {
    size_t logged, traced;
};

problem_vec cuda_graph_problems(struct arena *arena, const struct run *run)
{
    problem_vec problems = {0};
    VEC(struct mentions) mentions = {0};
    struct intern keys = {.arena = arena};
    for (const struct doc *doc = run->files.docs; doc < run->files.docs + run->files.count; doc++) {
        for (size_t i = 0; i < doc->costs.len; i++) {
            const struct cost *cost = doc->costs.at[i];
            if (cost->kind != COST_CUDA_GRAPH || !selection_holds(&run->selection, &cost->origin))
                continue;
            const struct problem problem = problem_of(arena, run, doc, cost);
            const struct slice reason = *problem.cuda_graph->sign
                                            ? slice_of(problem.cuda_graph->name)
                                            : problem.trouble->reason;
            const uint32_t id =
                intern_borrow(&keys, arena_join(arena, line_key(arena, problem.at), "\n", reason));
            if (id == problems.len) {
                VEC_PUSH(arena, problems, problem);
                VEC_PUSH(arena, mentions, (struct mentions){0});
            }
            ++*(doc->is_trace ? &mentions.at[id].traced : &mentions.at[id].logged);
            problems.at[id].times = larger(mentions.at[id].logged, mentions.at[id].traced);
        }
    }
    return problems;
}

struct slice cuda_graph_title(struct arena *arena, const struct problem *problem)
{
    const char *fate = problem->cuda_graph->fate ? problem->cuda_graph->fate : "skipped";
    const struct slice name = function_resumed(problem->function->name);
    if (problem->at.line > 0)
        return arena_printf(arena, "CUDA graph %s at %.*s:%u", fate,
                            SLICE_ARGS(path_name(problem->at.file)), problem->at.line);
    return arena_printf(arena, "CUDA graph %s%s%.*s", fate, name.len > 0 ? " in " : "",
                        SLICE_ARGS(name));
}

struct slice cuda_graph_headline(struct arena *arena, const struct problem *problem)
{
    return arena_join(arena, cuda_graph_title(arena, problem), ": ", problem->trouble->reason);
}
