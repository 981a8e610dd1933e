#include "compare/stages/pipeline.h"

enum { HEADING_LINES = 3 };

const struct phase_row phases[] = {
    {"other", "other graph", LEVEL_NONE, ""},
    {"before_runtime_asserts", "before runtime asserts", LEVEL_TORCH, "",
     "pre insert_deferred_runtime_asserts __compiled_fn"},
    {"dynamo", "Dynamo's graph", LEVEL_TORCH, "dynamo_output_graph graph", "__compiled_fn"},
    {"before_pre_grad", "before pre-grad passes", LEVEL_TORCH,
     "before_pre_grad_graph inductor_pre_grad_graph", "BEFORE PRE GRAD"},
    {"pre_grad_start", "start of pre-grad passes", LEVEL_TORCH, "before_recompile_pre_grad"},
    {"after_pre_grad", "after pre-grad passes", LEVEL_TORCH,
     "after_pre_grad_graph after_recompile_pre_grad"},
    {"aot_joint", "joint graph", LEVEL_JOINT, "aot_joint_graph", "Joint graph"},
    {"aot_forward", "forward graph", LEVEL_ATEN, "aot_forward_graph aot_inference_graph",
     "Forward graph"},
    {"aot_backward", "backward graph", LEVEL_ATEN, "aot_backward_graph", "Backward graph"},
    {"after_hop", "after HOP passes", LEVEL_ATEN, "aot_inference_graph_after_hop_passes"},
    {"before_joint", "before joint passes", LEVEL_ATEN, "before_joint_graph"},
    {"after_joint", "after joint passes", LEVEL_ATEN, "after_joint_graph"},
    {"inductor_input", "Inductor's input", LEVEL_ATEN, "fx_graph_runnable"},
    {"before_post_grad", "before post-grad passes", LEVEL_ATEN,
     "before_post_grad_graph before_recompile_post_grad"},
    {"post_grad_end", "end of post-grad passes", LEVEL_ATEN, "after_recompile_post_grad"},
    {"after_post_grad", "after post-grad passes", LEVEL_ATEN,
     "after_post_grad_graph inductor_post_grad_graph", "AFTER POST GRAD"},
    {"output_code", "generated code", LEVEL_CODE, ""},
};
_Static_assert(COUNT_OF(phases) == PHASES, "one row per phase");

static struct slice heading_of(const struct item *graph)
{
    for (size_t i = 0; i < graph->lines.len && i < HEADING_LINES; i++) {
        struct slice text = slice_trim(graph->lines.at[i].text);
        if (slice_eat(&text, "===== ") && slice_eat_suffix(&text, " ====="))
            return text;
    }
    return SLICE("");
}

/* "Forward graph 3" is the forward graph; "Forward graph before unlifting tokens" is not. */
static bool is_heading(struct slice text, const char *heading)
{
    if (!heading || !slice_eat(&text, heading))
        return false;
    slice_eat(&text, " ");
    return text.len == 0 || text.ptr[0] == '_' || is_digit(text.ptr[0]);
}

enum phase phase_of(const struct item *graph)
{
    const struct slice heading = heading_of(graph), artifact = graph->origin.artifact;
    for (enum phase phase = 0; phase < PHASES; phase++)
        if (is_heading(heading, phases[phase].heading))
            return phase;
    for (enum phase phase = 0; artifact.len > 0 && heading.len == 0 && phase < PHASES; phase++)
        if (slice_among(artifact, phases[phase].artifacts))
            return phase;
    return PHASE_OTHER;
}

struct slice graph_title(const struct item *graph)
{
    const struct slice heading = heading_of(graph);
    return heading.len > 0 ? heading : graph->origin.artifact;
}
