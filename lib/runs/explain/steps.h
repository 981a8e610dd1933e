/* The views of a plan. None shows a step without its risk. */
#ifndef EXPLAIN_STEPS_H
#define EXPLAIN_STEPS_H
#include "base/render/document.h"
#include "runs/plan/plan.h"

#define STEPS_IN_FULL "--plan gives it in full, as a Python file"

/* A heading that ends in `more`, and the first steps, in at most `rows` lines; with SIZE_MAX they
 * have their details. A step that does not fit is left out whole. Nothing for an empty plan. */
void steps_lead(struct sheet *sheet, const struct plan *plan, size_t rows, const char *more);
/* The first steps with their details, under a heading. */
void steps_document(struct document *document, const struct findings *findings);
/* One step, with all its details but its code. */
void step_view(struct sheet *sheet, const struct plan *plan, size_t index);
/* What the step answers: "x differs between ...", "graph break at a.py:7: ...". */
struct slice step_evidence(struct arena *arena, const struct plan_step *step);

/* plan_file.c: the plan as a Python file. */
void plan_write_python(FILE *out, const struct findings *findings);
#endif
