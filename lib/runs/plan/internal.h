/* The steps from a run's problems to its plan. */
#ifndef PLAN_INTERNAL_H
#define PLAN_INTERNAL_H

#include "runs/plan/plan.h"

/* Something else that changed in a recompile, and would have caused it alone. */
struct second_cause {
    struct finding finding;
    const struct finding *lead;    /* the cause that the reason names */
    const struct problem *problem; /* of the lead */
};

struct planner {
    struct arena *arena;
    const struct findings *findings;
    struct run *run;
    struct plan plan;
    uint32_t release; /* the 10 of PyTorch 2.10, as far as the input tells */
    /* The step that answers each, or NONE. What is answered is no evidence for a later step. */
    uint32_t *step_of_finding, *step_of_break;
    VEC(struct second_cause) second_causes;
    struct variations *variations; /* found when first needed */
};

/* planner.c: which problems each step answers. */

/* A recompile or a graph break; the other is NULL. */
struct member {
    const struct finding *finding;
    const struct graph_break *graph_break;
    const void *context; /* that of the claim */
};

typedef bool member_test(const struct planner *planner, struct member member);

/* Which recompiles and breaks a step counts as its gain. One is open until a step answers it. */
struct step_claim {
    member_test *test; /* NULL for all */
    bool answers;      /* false only counts them, and leaves them open for a later step */
    const void *context;
};

/* These add to the step's gain what is still open and passes the test: of all problems, or of one.
 * The second returns the first such recompile, or NULL. */
void plan_claim(struct planner *planner, struct plan_step *step, struct step_claim claim);
const struct finding *plan_claim_in(struct planner *planner, struct plan_step *step,
                                    const struct problem *problem, struct step_claim claim);
/* The step that answers it, or NULL. Both parts of `member` may be NULL. */
struct plan_step *step_for(const struct planner *planner, struct member member);
void plan_add(struct planner *planner, struct plan_step step);
bool step_has_line(const struct plan_step *step, struct user_line at);
bool plan_has_setting(const struct planner *planner, const char *name);
/* Gives the gain and the answers of `step`, which was never added, to `same`. */
void plan_merge(struct planner *planner, const struct plan_step *step, struct plan_step *same);
/* Whether any of PyTorch's words on the break has `text`. */
bool break_mentions(const struct graph_break *graph_break, const char *text);

/* settings.c: the table of settings. */
void settings_plan(struct planner *planner);

/* library_calls.c: keeps Dynamo out of library functions that do nothing but break the graph. */
void library_calls_plan(struct planner *planner);

/* edits.c: an edit for each problem that is still open, unless the job needs its compiles. */
void edits_plan(struct planner *planner);

/* wording.c: fills in the step for a recompile, or for its problem of any other kind. Only with
 * `edits_calls` are the calling lines rewritten, which takes a pass over the compiles. */
void edit_for_recompile(struct planner *planner, struct plan_step *step,
                        const struct finding *finding, bool edits_calls);
void edit_for_problem(struct planner *planner, struct plan_step *step);
/* A guard's comment may have lost the start of its path, which the function's own has. */
struct user_line with_whole_path(struct user_line at, struct slice whole);

/* second_causes.c: what a recompile's reason hides. The first finds them, and sets aside the
 * recompiles that the job needs for one. The second adds an edit for each that no step removes. */
void second_causes_find(struct planner *planner);
void second_causes_plan(struct planner *planner);

/* arguments.c: adds the edits to the calls of the function, if the remedy converts an argument. */
void arguments_edit(struct planner *planner, struct plan_step *step, const struct finding *finding);

/* variations.c: the tensors and ints that differ between the cache entries of a frame. */

/* All that has one source, in any frame, since that is what dynamic_sources goes by. The masks have
 * a bit for each dimension; an int has one dimension. */
struct variation {
    struct slice source; /* L['x'] */
    bool is_int;
    uint32_t varies;      /* and is not fixed by the code */
    uint32_t starts_late; /* varies, and some entry is static for want of a setting */
    uint32_t ones;        /* has size 1 in some entry */
    bool is_dynamic;      /* in some entry and dimension */
};

struct variations {
    VEC(struct variation) all;
    struct intern sources;
};

const struct variations *variations_of(struct planner *planner);
/* Whether the size or the int that a finding is about would be dynamic by dynamic_sources. */
bool variation_starts_late(struct planner *planner, const struct finding *finding);
/* Of the source that a guard reads, or NULL. Each index may be NONE. */
const struct variation *variation_of_guard(const struct planner *planner, uint32_t entry,
                                           uint32_t guard);
#endif
