/* The labelled lines that explain one recompile. */
#include "runs/explain/why.h"

#include "read/guard/describe.h"
#include "runs/diagnose/changes.h"
#include "runs/history/outline.h"

enum { MOST_OTHERS = 3, MOST_LOOKED_AT = 200 };

static void put_reason(struct sheet *sheet, const struct history *history,
                       const struct finding *finding, size_t indent)
{
    const struct recompile *recompile = finding->recompile;
    if (finding->reason.len == 0 && !finding->inferred)
        return;
    label_line(sheet, indent, strcmp(finding->cause->name, "not_printed") == 0 ? "note" : "guard");
    sheet_flow(sheet, STYLE_PLAIN, finding->reason.len ? finding->reason : SLICE("None differs."));
    struct buf note = {.arena = sheet->arena};
    const struct guard_set *set = entry_set(history, finding->entry);
    if (finding->guard != NONE)
        buf_text(&note, place_text(sheet->arena, " (",
                                   input_line(set->file, set->at[finding->guard].line), ")"));
    if (finding->inferred)
        buf_text(&note, " No reason was printed; this follows from the two guard sets.");
    if (recompile->report && recompile->report->form == REPORT_DEBUG_INFO &&
        recompile->miss_count > 1)
        buf_printf(&note, " It is one of %u parts, which PyTorch lists whether they failed or not.",
                   recompile->miss_count);
    sheet_flow(sheet, STYLE_DIM, buf_slice(&note));
}

/* Whether the headline has said all that the change says. */
static bool is_told(struct arena *arena, const struct entry_changes *changes,
                    const struct guard_change *change, const struct finding *finding,
                    bool is_of_failed_set)
{
    const guard_difference_vec differences =
        change->newer == NONE ? (guard_difference_vec){0}
                              : guard_differences(arena, &changes->older->at[change->older],
                                                  &changes->newer->at[change->newer]);
    size_t values = 0;
    bool of_autocast = false;
    VEC_EACH (const struct guard_difference, difference, differences) {
        if (difference->kind == DIFFERENCE_VALUE || difference->kind == DIFFERENCE_SIZES)
            values++;
        else
            of_autocast |= slice_starts(difference->name, "Autocast");
    }
    if (of_autocast && values == 0)
        return true;
    const bool is_failed = is_of_failed_set && change->older == finding->guard;
    const struct slice subject = words_plain(arena, guard_subject(changes->older, change->older));
    if (subject.len == 0)
        return is_failed || (differences.len > 0 && slice_starts(finding->reason, "GLOBAL_STATE"));
    return values <= 1 && (is_failed || slice_equal(subject, finding->reading.subject));
}

/* A reason names only the first guard that failed. New guards are effects, not causes. */
static void put_other_changes(struct sheet *sheet, struct history *history,
                              const struct finding *finding, size_t indent)
{
    const uint32_t entry = finding->recompile->entry;
    const enum check check = finding->reading.check;
    if (entry == NONE || check == CHECK_LIBRARY_CALL || check == CHECK_LIBRARY_MODEL)
        return;
    const uint32_t failed = finding->entry;
    const struct entry_changes *changes = failed == NONE
                                              ? entry_changes(history, entry)
                                              : entry_changes_since(history, failed, entry);
    size_t listed = 0, looked_at = 0;
    struct slice above = finding->reading.subject;
    for (size_t i = 0; changes && i < changes->list.len && looked_at < MOST_LOOKED_AT; i++) {
        const struct guard_change *change = &changes->list.at[i];
        if (change->older == NONE || change->internal || change->repeats == 0)
            continue;
        looked_at++;
        if (change->repeats == 1 && is_told(sheet->arena, changes, change, finding, failed != NONE))
            continue;
        label_line(sheet, indent, listed == 0 ? "also" : "");
        if (listed++ == MOST_OTHERS) {
            sheet_flow(sheet, STYLE_DIM,
                       SLICE("and more; --diff, or d in the browser, lists them"));
            return;
        }
        const struct slice text = change_text(sheet->arena, changes, change);
        shorten_put(sheet, text, above, change->repeats);
        above = text;
    }
}

/* Without guard sets, only the reasons of the other entries show a second cause. */
static void put_other_reasons(struct sheet *sheet, const struct history *history,
                              const struct finding *finding, size_t indent)
{
    const struct recompile *recompile = finding->recompile;
    if (finding->entry != NONE || recompile->lead == NONE ||
        recompile->report->form == REPORT_DEBUG_INFO)
        return;
    struct intern subjects = {.arena = sheet->arena};
    for (uint32_t i = 0; i <= recompile->miss_count && subjects.keys.len <= MOST_OTHERS; i++) {
        const uint32_t index = i == 0 ? recompile->lead : recompile->first_miss + i - 1;
        const struct failure *failure = history->misses.at[index].failure;
        struct buf subject = {.arena = sheet->arena}, text = subject;
        outline_without_numbers(&subject, reason_read(failure->reason).subject);
        const size_t known = subjects.keys.len;
        if ((i > 0 && subject.len == 0) || intern_copy(&subjects, buf_slice(&subject)) < known ||
            i == 0)
            continue;
        buf_printf(&text, "%.*s failed on ",
                   SLICE_ARGS(failure->failed_id.len > 0 ? failure->failed_id : SLICE("an entry")));
        describe_plain(&text, failure->reason);
        labelled_line(sheet, indent, known == 1 ? "also" : "", buf_slice(&text));
    }
}

/* Whether the input shows the error that the warning became. */
static bool limit_raised(const struct run *run, const struct failure_report *warning)
{
    VEC_EACH (const struct frame_compile, compile, run->compiles.all)
        if (compile->has_warning && compile->result == RESULT_RAISED &&
            compile->file == warning->file && compile->origin.rank == warning->origin.rank &&
            slice_equal(compile->origin.compile_id, warning->origin.compile_id) &&
            slice_equal(compile->function.name, warning->function.name))
            return true;
    return false;
}

/* A trace has no warning that would name the setting, and newer releases have renamed it. */
static struct slice limit_setting(const struct finding *finding)
{
    const struct recompile *recompile = finding->recompile;
    if (recompile->limit && recompile->limit->limit_name.len > 0)
        return recompile->limit->limit_name;
    const struct frame_compile *compile = recompile->limit ? NULL : finding->compile;
    if (compile && compile_limit_name(compile))
        return slice_of(compile_limit_name(compile));
    return compile && slice_contains(compile->trouble.type, "Recompile")
               ? SLICE("recompile_limit")
               : SLICE("cache_size_limit");
}

static void put_limit(struct sheet *sheet, const struct findings *findings,
                      const struct finding *finding, size_t indent)
{
    const struct failure_report *warning = finding->recompile->limit;
    const uint32_t compiles = warning ? warning->limit : finding->recompile->miss_count;
    const char *effect = warning && limit_raised(findings->run, warning)
                             ? ", and raised FailOnRecompileLimitHit."
                             : ": new cases run uncompiled, or raise under fullgraph=True.";
    label_line(sheet, indent, "limit");
    sheet_flow(sheet, STYLE_BAD,
               arena_printf(sheet->arena, "Dynamo gave up%s%s%s", compiles > 0 ? " after " : "",
                            compiles > 0 ? counted(sheet->arena, compiles, "compile") : "",
                            effect));
    sheet_flow(sheet, STYLE_PLAIN,
               arena_printf(sheet->arena, " Remove the cause, or raise torch._dynamo.config.%.*s.",
                            SLICE_ARGS(limit_setting(finding))));
}

static void put_line_of_code(struct sheet *sheet, struct user_line at, size_t indent,
                             const char *label)
{
    if (at.line == 0)
        return;
    label_line(sheet, indent, label);
    sheet_flow(sheet, *label ? STYLE_INFO : STYLE_DIM,
               slice_of(place_text(sheet->arena, "", at, at.code.len ? "  " : "")));
    sheet_flow(sheet, *label ? STYLE_PLAIN : STYLE_DIM, at.code);
}

void why_details(struct sheet *sheet, const struct findings *findings,
                 const struct finding *finding, const struct finding *last, size_t indent)
{
    struct history *history = findings->history;
    put_line_of_code(sheet, finding->at, indent, "at");
    put_line_of_code(sheet, finding->library, indent, "");
    labelled_line(sheet, indent, "cause", finding->explanation);
    label_line(sheet, indent, "remedy");
    sheet_flow(sheet, STYLE_GOOD, finding->remedy);
    if (finding->should_call.len > 0) {
        put_line_of_code(sheet, finding->called_at, indent, "change");
        label_line(sheet, indent, "to");
        sheet_flow(sheet, STYLE_GOOD, finding->should_call);
    }
    labelled_line(sheet, indent, "risk", finding->risk);
    if (last->recompile->hit_limit)
        put_limit(sheet, findings, last, indent);
    put_other_changes(sheet, history, finding, indent);
    put_other_reasons(sheet, history, finding, indent);
    put_reason(sheet, history, finding, indent);
}
