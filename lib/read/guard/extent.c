#include "read/guard/extent.h"

#include "base/input/peel.h"
#include "base/syntax/scan.h"

enum guards_state { HEADING, FLAT, TREE, TIMED /* by the latency line, which ends a tree */ };
enum guards_form { AMONG_OTHER_TEXT, IN_OWN_ARTIFACT };
enum failure_state { MESSAGE, LIMIT, DEBUG_INFO, TRACE, ENDED };

/* These artifacts quote the user's code, which may say anything. */
static bool quotes_source(const struct origin *origin)
{
    return slice_starts(origin->artifact, "trace_") || slice_is(origin->artifact, "graph_breaks");
}

bool guard_take_branch(struct slice *text, size_t *depth)
{
    struct slice rest = *text;
    size_t bars = 0;
    for (; slice_eat(&rest, "|"); bars++)
        rest = slice_trim_left(rest);
    if (!slice_eat(&rest, "+- "))
        return false;
    *text = rest;
    if (depth)
        *depth = bars;
    return true;
}

bool guard_is_latency_line(struct slice text)
{
    return slice_starts(text, "Guard eval latency = ") || slice_starts(text, "Guard latency = ");
}

bool failure_take_id(struct slice *text, struct slice *id)
{
    struct slice rest = *text;
    const struct slice taken = slice_take(&rest, is_id_byte);
    if (slice_eat(&rest, "_"))
        slice_take(&rest, is_digit);
    if (!slice_has_byte(taken, '/') || !slice_eat(&rest, ":") ||
        (rest.len > 0 && !slice_eat(&rest, " ")))
        return false;
    *text = rest;
    *id = taken;
    return true;
}

bool failure_take_heading(struct slice *text)
{
    struct slice rest = *text;
    slice_eat(&rest, "torch._dynamo.exc.RecompileError: ");
    if (!slice_eat(&rest, "('"))
        slice_eat(&rest, "(\"");
    if (!slice_eat(&rest, "Recompiling function "))
        return false;
    *text = rest;
    return true;
}

bool failure_take_stance(struct slice *text)
{
    struct slice rest = *text;
    slice_eat(&rest, "RuntimeError: ");
    if (!slice_eat(&rest, "Detected recompile when torch.compile stance is 'fail_on_recompile'"))
        return false;
    slice_eat(&rest, ". filename: '"); /* 2.8 names no function */
    *text = rest;
    return true;
}

bool failure_take_debug_info(struct slice *text)
{
    struct slice rest = *text;
    slice_eat(&rest, "RuntimeError: ");
    slice_eat(&rest, "GuardManager check failed, reason: ");
    if (!slice_eat(&rest, "GuardDebugInfo("))
        return false;
    *text = rest;
    return true;
}

struct slice failure_without_dots(struct slice text)
{
    text = slice_trim_left(text);
    const bool cut = slice_eat(&text, "...") || slice_eat(&text, "[...]") || slice_eat(&text, "…");
    return cut ? slice_trim_left(text) : text;
}

/* Finds `words` after what may be a prefix of unknown form. In a string they are source code. */
static bool find_words(struct slice text, const char *words, struct slice *found)
{
    enum { LONGEST_PREFIX = 200 };
    const size_t at = slice_find(slice_upto(text, LONGEST_PREFIX), words);
    if (at == NOT_FOUND || (at > 0 && !strchr(" :]", text.ptr[at - 1])))
        return false;
    for (size_t i = 0; i < at; i++)
        if (is_quote(text.ptr[i]))
            return false;
    *found = slice_from(text, at);
    return true;
}

static bool has_line_number(struct slice text)
{
    struct slice file, rest;
    return (slice_cut(text, ".py:", &file, &rest) || slice_cut(text, ">:", &file, &rest)) &&
           slice_take(&rest, is_digit).len > 0;
}

bool failure_skip_to_heading(struct slice *text)
{
    struct slice found;
    if (!find_words(*text, "Recompiling function ", &found) || !has_line_number(found))
        return false;
    *text = found;
    return true;
}

static bool names_limit(struct slice text)
{
    slice_eat(&text, "torch._dynamo hit config.");
    return slice_take(&text, is_word).len > 0 &&
           (!slice_eat(&text, " (") || slice_take(&text, is_digit).len > 0);
}

bool failure_skip_to_limit_line(struct slice *text)
{
    struct slice found;
    if (!(find_words(*text, "torch._dynamo hit config.", &found) && names_limit(found)) &&
        !(find_words(*text, "function: '", &found) && slice_contains(found, "' (") &&
          has_line_number(found)) &&
        !find_words(*text, "last reason:", &found))
        return false;
    *text = found;
    return true;
}

static bool start(struct extent *extent, const struct origin *origin, uint8_t state)
{
    *extent = (struct extent){.confirmed = true, .logged = origin->logged, .state = state};
    extent->form = slice_contains(origin->artifact, "guards") ? IN_OWN_ARTIFACT : AMONG_OTHER_TEXT;
    return !quotes_source(origin);
}

bool guards_open(struct extent *extent, struct slice text, const struct origin *origin)
{
    text = slice_trim_left(text);
    if (slice_is(text, "TREE_GUARD_MANAGER:") || slice_is(text, "+- RootGuardManager"))
        return start(extent, origin, TREE);
    if (!slice_is(text, "GUARDS:") || !start(extent, origin, HEADING))
        return false;
    extent->confirmed = false;
    return true;
}

bool guards_fragment_opens(struct extent *extent, struct slice text, const struct origin *origin)
{
    static const char *const marks[] = {"GuardManager: source=", "_MATCH: ", "_GUARD: "};
    text = slice_trim_left(text);
    return guard_take_branch(&text, NULL) && CONTAINS_ANY(text, marks) &&
           start(extent, origin, TREE);
}

bool guards_logged_fragment_opens(struct extent *extent, struct slice text,
                                  const struct origin *origin)
{
    text = slice_trim_left(text);
    return guard_take_branch(&text, NULL) && slice_contains(origin->artifact, "guards") &&
           start(extent, origin, TREE);
}

static bool starts_another_item(struct slice text)
{
    struct extent ignored;
    const struct origin nowhere = {0};
    return guards_open(&ignored, text, &nowhere) || failure_opens(&ignored, text, &nowhere) ||
           is_markdown_fence(text);
}

/* Nothing marks the end of a flat list, so outside a log each line must look like a guard. */
static bool looks_like_guard(struct slice text)
{
    static const char *const marks[] = {"L['",
                                        "G['",
                                        "___",
                                        "utils_device.",
                                        "torch._functorch.",
                                        "torch.autograd.forward_ad.",
                                        " in init_ambient_guards"};
    return CONTAINS_ANY(text, marks);
}

/* Whether the first guards of a set have kept their comments. */
static bool has_comments(struct lines taken)
{
    enum { FIRST_LINES = 12 };
    for (size_t i = 0; i < taken.len && i < FIRST_LINES; i++)
        if (slice_contains(taken.at[i].text, " # "))
            return true;
    return false;
}

/* Whether a line without a branch is part of a tree. A value or a source line can span lines. */
static bool continues_branch(struct extent *extent, struct slice text, struct lines taken)
{
    struct slice last = slice_trim_left(taken.at[taken.len - 1].text);
    extent->depth = guard_take_branch(&last, NULL) ? guard_open_after_first_line(last)
                                                   : guard_open_after_line(extent->depth, last);
    if (starts_another_item(text))
        return false;
    /* A blank line ends the tree's record, but a repr may hold one too. */
    return (extent->logged && (extent->form == IN_OWN_ARTIFACT || !extent->after_blank)) ||
           extent->depth > 0 || (extent->depth == OPEN_TEXT && has_comments(taken));
}

bool guards_continue(struct extent *extent, struct slice text, struct lines taken)
{
    struct slice rest = text = slice_trim_left(text);
    if (extent->state == TIMED)
        return false;
    if (extent->state == TREE && guard_take_branch(&rest, NULL)) {
        /* A quick guess, for guards_await. continues_branch looks closer when it has to. */
        const bool may_go_on =
            !extent->logged && slice_has_byte(rest, '=') && !slice_contains(rest, "# ");
        extent->depth = may_go_on ? OPEN_TEXT : 0;
        return !slice_is(rest, "RootGuardManager") ||
               slice_ends(taken.at[taken.len - 1].text, "TREE_GUARD_MANAGER:");
    }
    if (extent->state == TREE) {
        extent->state = guard_is_latency_line(text) ? TIMED : TREE;
        return extent->state == TIMED || continues_branch(extent, text, taken);
    }

    /* A stray flat line may stand before a tree, but a whole list is a set of its own. */
    const bool is_stray = extent->state == HEADING || extent->logged ||
                          slice_contains(taken.at[taken.len - 1].text, "check_overlapping(");
    if (slice_is(text, "TREE_GUARD_MANAGER:") && is_stray)
        extent->state = TREE;
    else if (!starts_another_item(text) && (extent->logged || looks_like_guard(text)))
        extent->state = FLAT;
    else
        return false;
    extent->confirmed = true;
    return true;
}

bool guards_await(const struct extent *extent, struct slice text)
{
    text = slice_trim_left(text);
    if (extent->state == TREE)
        return extent->depth != 0 || guard_take_branch(&text, NULL);
    return (extent->state == HEADING && slice_is(text, "TREE_GUARD_MANAGER:")) ||
           (extent->state != TIMED && looks_like_guard(text) && slice_contains(text, " # "));
}

bool failure_opens(struct extent *extent, struct slice text, const struct origin *origin)
{
    text = slice_trim_left(text);
    if (slice_is(origin->artifact, "recompile_reasons"))
        return start(extent, origin, TRACE);
    if (slice_starts(text, "torch._dynamo hit config.")) {
        const bool opened = start(extent, origin, LIMIT);
        extent->confirmed = false;
        return opened;
    }
    if (slice_starts(text, "GuardDebugInfo(")) {
        const bool opened = start(extent, origin, DEBUG_INFO);
        extent->confirmed = slice_contains(text, "verbose_code_parts=[");
        return opened && (extent->confirmed || slice_is(text, "GuardDebugInfo("));
    }
    return failure_take_heading(&text) && slice_contains(text, " in ") &&
           start(extent, origin, MESSAGE);
}

/* A guard calls these with an id, or with nothing. Source code defines them, or passes names. */
static bool is_call_of_check(struct slice text)
{
    struct slice name, arguments;
    if (!scan_name(&text, &name) || !slice_starts(text, "("))
        return false;
    if (!scan_group(&text, &arguments))
        return slice_contains(text, "L['");
    return arguments.len == 0 || is_digit(arguments.ptr[arguments.len - 1]) ||
           slice_contains(arguments, "L['") || slice_contains(arguments, "G['");
}

static bool is_assignment(struct slice text)
{
    const struct slice rest = slice_from(text, scan_until(text, " "));
    return slice_starts(rest, " = ") || slice_starts(rest, " += ");
}

/* "- 1/10: loading" in a training log is no reason. */
static bool looks_like_reason(struct slice text)
{
    static const char *const marks[] = {" == ",        " != ",        " <= ",     " is None",
                                        "___",         "hasattr(",    ".size()[", "Error on ",
                                        " failed on ", "deallocated", "_dynamo_", ".py:"};
    static const char *const starts[] = {"GLOBAL_STATE changed", "Duplicate tensor",
                                         "expected type of '", "BACKEND_MATCH failure",
                                         "Unexpected recompilation: runtime guards"};
    struct slice id;
    slice_eat(&text, "- ");
    const bool has_id = failure_take_id(&text, &id);
    if (STARTS_WITH_ANY(text, starts))
        return true;
    if (!has_id && is_assignment(text))
        return false;
    if (!has_id && slice_starts(text, "___check_"))
        return is_call_of_check(text);
    if (slice_starts(text, "tensor '") || slice_starts(text, "L['"))
        return slice_contains(text, " mismatch") || slice_contains(text, " == ");
    return has_id && CONTAINS_ANY(text, marks);
}

bool failure_fragment_opens(struct extent *extent, struct slice text, const struct origin *origin)
{
    if (quotes_source(origin))
        return false;
    struct slice rest = text = failure_without_dots(text);
    if (failure_take_debug_info(&rest) && !slice_starts(text, "GuardDebugInfo("))
        return start(extent, origin, DEBUG_INFO);
    rest = text;
    if (failure_take_stance(&rest) || failure_skip_to_heading(&rest))
        return start(extent, origin, MESSAGE);
    /* Other programs have a last reason too. */
    if (failure_skip_to_limit_line(&rest) &&
        (!slice_starts(rest, "last reason:") || slice_starts(text, "last reason: ") ||
         looks_like_reason(slice_from(rest, strlen("last reason: ")))))
        return start(extent, origin, LIMIT);
    if (origin->artifact.len > 0 && !slice_starts(origin->artifact, "recompiles"))
        return false;
    return (slice_starts(text, FAILURE_TRIGGER) ||
            ((origin->artifact.len > 0 || !origin->logged) && looks_like_reason(text))) &&
           start(extent, origin, MESSAGE);
}

bool failure_starts_limit_part(struct slice text)
{
    static const char *const starts[] = {"function: '",
                                         "last reason:",
                                         "reasons:",
                                         "User stack trace:",
                                         "File \"",
                                         "To log all recompilation",
                                         "To diagnose recompil",
                                         "to diagnose recompil"};
    return STARTS_WITH_ANY(text, starts);
}

static bool continues_limit(struct extent *extent, struct slice text, struct lines taken)
{
    const struct slice last = slice_trim_left(taken.at[taken.len - 1].text);
    extent->depth = slice_starts(last, "last reason:") ? guard_open_after_first_line(last)
                    : failure_starts_limit_part(last)  ? 0
                                                       : guard_open_after_line(extent->depth, last);
    if (failure_starts_limit_part(text) || slice_starts(text, "function: "))
        return true;
    if (failure_skip_to_limit_line(&text) && !slice_starts(text, "torch._dynamo hit"))
        return true;
    return slice_starts(last, "File \"") ||
           ((extent->depth > 0 || (extent->depth == OPEN_TEXT && extent->logged)) &&
            !starts_another_item(text));
}

/* Warnings that lost their first lines follow each other without a break. */
static bool starts_another_warning(struct slice text, struct lines taken)
{
    return slice_starts(text, "function: '") &&
           !slice_contains(taken.at[taken.len - 1].text, "torch._dynamo hit config.");
}

static bool continues_debug_info(struct extent *extent, struct slice text)
{
    static const char *const fields[] = {"result=", "verbose_code_parts=[",
                                         "num_guards_executed=", "user_stack="};
    if (!STARTS_WITH_ANY(text, fields))
        return false;
    extent->confirmed |= slice_starts(text, fields[1]);
    if (slice_ends(text, ")"))
        extent->state = ENDED;
    return true;
}

bool failure_continues(struct extent *extent, struct slice text, struct lines taken)
{
    text = failure_without_dots(text);
    switch ((enum failure_state)extent->state) {
    case MESSAGE:
        return slice_starts(text, "- ") || slice_is(text, "-") ||
               slice_starts(text, FAILURE_TRIGGER) ||
               (slice_starts(text, "guard ") && slice_ends(text, " failures:"));
    case LIMIT:
        extent->confirmed |= slice_starts(text, "last reason:") || slice_starts(text, "reasons:");
        return continues_limit(extent, text, taken) && !starts_another_warning(text, taken);
    case DEBUG_INFO:
        return continues_debug_info(extent, text);
    default:
        return extent->state == TRACE;
    }
}

bool failure_awaits(const struct extent *extent, struct slice text)
{
    struct slice id;
    const bool is_indented = slice_indent(text) > 0;
    text = slice_trim_left(text);
    if (extent->state == LIMIT)
        return slice_starts(text, "function: '") || slice_starts(text, "last reason:");
    return extent->state == MESSAGE &&
           (slice_starts(text, FAILURE_TRIGGER) ||
            (slice_eat(&text, "- ") &&
             (looks_like_reason(text) || (is_indented && failure_take_id(&text, &id)))));
}
