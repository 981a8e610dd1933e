/* A plan as a Python file. All words pass through a sheet, which spells out every byte that could
 * end a comment. */
#include "runs/explain/steps.h"

#include "runs/explain/summary.h"

enum { COMMENT_WIDTH = 96 };

static void write_comment(FILE *out, struct sheet *sheet)
{
    VEC_EACH (const struct sheet_line, line, sheet->lines) {
        fputs(line->width > 0 ? "# " : "#", out);
        VEC_EACH (const struct piece, piece, line->pieces)
            fwrite(piece->text.ptr, 1, piece->text.len, out);
        fputc('\n', out);
    }
    sheet->lines.len = 0;
}

static bool has_settings(const struct plan *plan)
{
    VEC_EACH (const struct plan_step, step, plan->steps)
        if (step->kind == STEP_SETTING)
            return true;
    return false;
}

static struct slice how_to_use(const struct plan *plan)
{
    if (has_settings(plan))
        return SLICE(
            "Save it beside the program as compile_plan.py, and make `import compile_plan` "
            "the program's first import, after any change to os.environ. That applies the "
            "settings; the edits are yours to make. Then trace the program again, as one "
            "cure can uncover the next problem.");
    return plan->actions > 0 ? SLICE("No setting helps this run, so this file does nothing. Make "
                                     "the edits, and trace the program again.")
                             : SLICE("There is nothing to change, so this file does nothing.");
}

/* Python takes "coding: x" in the first two lines for the encoding, so they hold no input. */
static void write_opening(FILE *out, struct sheet *sheet, const struct findings *findings,
                          const struct plan *plan)
{
    fputs("# A plan for torch.compile, in order of gain. See guardtree-plan(7).\n#\n", out);
    sheet_paragraph(sheet, STYLE_PLAIN, summary_title(sheet->arena, findings));
    caveats_view(sheet, findings->run);
    sheet_line(sheet);
    sheet_paragraph(sheet, STYLE_PLAIN, how_to_use(plan));
    if (!findings->run->has_trace) {
        sheet_line(sheet);
        sheet_paragraph(
            sheet, STYLE_PLAIN,
            SLICE("This plan is from a log, and knows only what was logged. A trace would add "
                  "every graph break and every size that varies, the settings in force, the "
                  "lines that make the calls, and the times that order the steps. To get one: "
                  "guardtree --plan --run COMMAND, or set TORCH_TRACE=DIR."));
    }
    write_comment(out, sheet);
    if (has_settings(plan))
        fputs("\nfrom contextlib import suppress  # a release that lacks a setting skips it\n",
              out);
    if (plan->helpers.len > 0)
        fprintf(out, "\n\n%.*s\n", SLICE_ARGS(plan->helpers));
}

void plan_write_python(FILE *out, const struct findings *findings)
{
    struct arena arena = {0};
    const struct plan plan = plan_of(&arena, findings);
    struct sheet sheet = {&arena, COMMENT_WIDTH};
    write_opening(out, &sheet, findings, &plan);
    for (size_t i = 0; i < plan.steps.len; i++) {
        step_view(&sheet, &plan, i);
        fputc('\n', out);
        write_comment(out, &sheet);
        fprintf(out, "%.*s", SLICE_ARGS(plan.steps.at[i].code));
    }
    arena_free(&arena);
}
