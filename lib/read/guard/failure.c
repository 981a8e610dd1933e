#include "read/guard/failure.h"

#include "base/core/buf.h"
#include "base/syntax/scan.h"
#include "base/syntax/value.h"
#include "read/guard/extent.h"
#include "read/guard/tensor.h"

enum { LOOK_AHEAD = 512 };

struct parser {
    struct arena *arena;
    struct failure_report *report;
    uint32_t line;
    size_t first_of_entry; /* the failures from here on share a user stack */
    bool has_ids, in_stack, after_file, wants_code;
    struct slice result; /* of a GuardDebugInfo */
    struct buf repr;     /* the last failure so far, while it is open */
    long open;
};

static bool starts_shape_guard(struct slice text)
{
    struct slice comment;
    text = guard_split_comment(slice_upto(text, LOOK_AHEAD), &comment);
    return slice_starts(text, "Shape guard failed") || mentions_shape(text);
}

/* recompiles_verbose joins shape guards with "; ", which source lines and remarks hold too. It
 * separates guards after a comment's place or closing remark, and outside the remarks. */
static size_t end_of_part(struct slice text)
{
    bool in_comment = false, placed = false;
    long depth = 0;
    for (struct slice rest = text, string; rest.len > 0;) {
        const size_t at = text.len - rest.len;
        const char c = rest.ptr[0];
        if (!in_comment && is_quote(c)) {
            if (!scan_string(&rest, &string))
                break;
            continue;
        }
        rest = slice_from(rest, 1);
        struct slice after = rest;
        if (guard_is_comment_mark(text, at) && (in_comment || depth <= 0)) {
            in_comment = true;
            placed = false;
            depth = 0;
        } else if (c == ':' && in_comment && slice_take(&after, is_digit).len > 0) {
            placed |= slice_starts(after, " in ");
        } else if (c == ';' && depth <= 0 && at > 0 && slice_eat(&after, " ") &&
                   (placed || ((!in_comment || slice_ends(slice_upto(text, at), "False)") ||
                                slice_starts(after, "Shape guard failed")) &&
                               starts_shape_guard(after)))) {
            return at;
        }
        depth += (c == '(') - (c == ')');
    }
    return text.len;
}

static void add_failure(struct parser *parser, struct slice id, struct slice text)
{
    struct failure failure = {.line = parser->line, .failed_id = id};
    failure.reason = guard_split_comment(slice_trim(text), &failure.comment);
    if (!slice_starts(failure.reason, "Shape guard failed with values"))
        VEC_PUSH(parser->arena, parser->report->failures, failure);
}

/* Its lines are indented, unless a web page collapsed them. */
static bool is_stack_line(struct parser *parser, struct slice text)
{
    const bool follows_file = parser->after_file;
    parser->after_file = slice_starts(slice_trim_left(text), "File \"");
    parser->in_stack = follows_file || parser->after_file || text.len == 0 || is_blank(text.ptr[0]);
    return parser->in_stack;
}

/* File "/home/dev/a.py", line 4, in f */
static void read_stack_line(struct parser *parser, struct slice text)
{
    struct user_line *caller = &parser->report->failures.at[parser->first_of_entry].caller, at;
    struct slice name;
    text = slice_trim(text);
    const bool is_frame = user_line_take_frame(&text, &at);
    if (!is_frame && parser->wants_code)
        caller->code = text;
    parser->wants_code = is_frame && !user_line_in_library(at.file);
    if (!parser->wants_code)
        return;
    *caller = at;
    /* Where lines were joined, the code follows the function's name. */
    if (slice_eat(&text, ", in ") && slice_cut(text, " ", &name, &text)) {
        slice_eat(&text, "- ");
        caller->code = slice_trim(text);
    }
}

static void add_parts(struct parser *parser, struct slice id, struct slice text)
{
    do {
        const struct slice part = slice_upto(text, end_of_part(text));
        add_failure(parser, id, part);
        text = slice_from(text, part.len + strlen("; "));
    } while (text.len > 0);
}

/* Adds a line to the last failure and returns true, if that ends in a repr that goes on here. */
static bool continue_repr(struct parser *parser, struct slice text)
{
    struct slice id, rest = text = slice_trim(text);
    if (failure_take_id(&rest, &id) || failure_starts_limit_part(text))
        parser->open = 0;
    if (parser->open == 0 || text.len == 0)
        return parser->open != 0;
    struct failure *last = &VEC_LAST(parser->report->failures);
    if (parser->repr.len == 0)
        buf_add(&parser->repr, last->reason);
    buf_byte(&parser->repr, '\n');
    buf_add(&parser->repr, text);
    last->reason = buf_slice(&parser->repr);
    parser->open = guard_open_after_line(parser->open, text);
    if (parser->open == 0) {
        parser->line = last->line;
        parser->report->failures.len--;
        add_parts(parser, last->failed_id, last->reason);
    }
    return true;
}

/* Reasons without ids have no comments either, so only brackets show that a repr goes on. But the
 * warning at the limit has just one reason, and its next part ends that. */
static void note_open_repr(struct parser *parser)
{
    const struct failure *last = &VEC_LAST(parser->report->failures);
    parser->repr = (struct buf){.arena = parser->arena};
    parser->open = last->comment.len > 0 ? 0 : guard_open_after_first_line(last->reason);
    if (parser->open == OPEN_TEXT && !parser->has_ids && parser->report->form != REPORT_LIMIT)
        parser->open = 0;
}

/* reason = [ ID ": " ] part { "; " part } [ "\nUser stack trace:" { "\n" line } ] */
static void read_reason_line(struct parser *parser, struct slice text)
{
    const size_t count = parser->report->failures.len;
    struct slice id = {0};
    if (continue_repr(parser, text))
        return;
    if (failure_take_id(&text, &id)) {
        parser->has_ids = true;
        parser->in_stack = false;
    } else if (parser->first_of_entry < count && slice_is(text, "User stack trace:")) {
        parser->in_stack = true;
        return;
    } else if (parser->in_stack && is_stack_line(parser, text)) {
        read_stack_line(parser, text);
        return;
    } else if (parser->has_ids && count > 0) {
        id = VEC_LAST(parser->report->failures).failed_id;
    }
    parser->first_of_entry = count;
    add_parts(parser, id, text);
    if (parser->report->failures.len > count)
        note_open_repr(parser);
}

/* A trace's reason holds its own newlines. */
static void read_reason(struct parser *parser, struct slice text)
{
    for (struct slice line; slice_next_line(&text, &line);)
        read_reason_line(parser, line);
}

/* The value of a Python string as repr() prints it. Escapes that repr() of a guard's own
 * constants produced are doubled, so only the outer layer is undone. */
static struct slice unquote(struct arena *arena, struct slice string)
{
    struct buf value = {.arena = arena};
    value_print_unquoted(&value, string);
    return buf_slice(&value);
}

/* "f in /home/dev/a.py:2" */
static void read_function(struct function *function, struct slice text)
{
    struct slice place = {0};
    function->name = text;
    slice_cut(text, " in ", &function->name, &place);
    slice_eat_line_number(&place, &function->line);
    function->file = place;
}

/* 2.1: ('Recompiling function f in a.py:2', "triggered by the following guard failure: REASON") */
static void read_tuple(struct parser *parser, struct slice text)
{
    struct slice rest = slice_from(text, slice_find_byte(text, '(') + 1), string;
    if (!scan_string(&rest, &string))
        return;
    struct slice heading = unquote(parser->arena, string);
    failure_take_heading(&heading);
    read_function(&parser->report->function, heading);
    if (!slice_eat(&rest, ", ") || rest.len == 0)
        return;
    struct slice reason = unquote(parser->arena, scan_string(&rest, &string) ? string : rest);
    if (slice_eat(&reason, FAILURE_TRIGGER ":"))
        add_failure(parser, (struct slice){0}, reason);
}

/* verbose_code_parts=["part", ...]; a list that does not parse is one reason. */
static void read_code_parts(struct parser *parser, struct slice text)
{
    struct slice before, rest = text, string;
    slice_cut(text, "GuardDebugInfo(", &before, &rest);
    rest = slice_trim_left(rest);
    if (slice_starts(rest, "result="))
        parser->result = slice_upto(rest, slice_find_byte(rest, ','));
    if (!slice_cut(text, "verbose_code_parts=[", &before, &rest))
        return;
    /* Where the result is not what the reasons imply, it is compared as one. */
    const bool failed = slice_is(parser->result, "result=0"),
               has_reasons = !slice_starts(rest, "]");
    if (failed && !has_reasons)
        add_failure(parser, (struct slice){0}, SLICE(""));
    else if (!failed && parser->result.len > 0 &&
             (has_reasons || !slice_is(parser->result, "result=1")))
        add_failure(parser, (struct slice){0}, parser->result);
    while (scan_string(&rest, &string)) {
        add_failure(parser, (struct slice){0}, unquote(parser->arena, string));
        slice_eat(&rest, ", ");
    }
    if (!slice_starts(rest, "]"))
        add_failure(parser, (struct slice){0}, rest);
}

static void read_limit_line(struct parser *parser, struct slice text)
{
    struct failure_report *report = parser->report;
    struct slice name, rest;
    failure_skip_to_limit_line(&text);
    if (continue_repr(parser, text))
        return;
    if (slice_eat(&text, "torch._dynamo hit config.")) {
        report->limit_name = slice_take(&text, is_word);
        if (slice_eat(&text, " ("))
            slice_to_u32(slice_take(&text, is_digit), &report->limit);
    } else if (slice_eat(&text, "function: '") && slice_cut(text, "' (", &name, &rest)) {
        report->function.name = name;
        slice_eat_suffix(&rest, ")");
        if (slice_eat_line_number(&rest, &report->function.line))
            report->function.file = rest;
    } else if (slice_eat(&text, "last reason:") || slice_eat(&text, "reasons:")) {
        text = slice_trim_left(text);
        slice_eat(&text, "reasons:"); /* 2.1 says it twice */
        read_reason_line(parser, slice_trim_left(text));
    } else if (parser->first_of_entry < report->failures.len) {
        read_stack_line(parser, text);
    } else if (slice_starts(text, "to diagnose recompil")) {
        /* 2.1 ends the warning without a reason, unless it was asked for one. */
        add_failure(parser, (struct slice){0}, SLICE(""));
    }
}

/* Where a web page joined the lines, each entry still starts with " - 0/1: ". */
static void read_joined_reasons(struct parser *parser, struct slice text)
{
    slice_eat(&text, "- ");
    for (size_t at = 0; at < text.len; at++) {
        struct slice rest = slice_from(text, at), id;
        if (slice_eat(&rest, " - ") && failure_take_id(&rest, &id)) {
            read_reason(parser, slice_upto(text, at));
            text = slice_from(text, at + strlen(" - "));
            at = 0;
        }
    }
    read_reason(parser, text);
}

static void read_trigger(struct parser *parser, struct slice rest)
{
    slice_eat(&rest, "(s)");
    slice_eat(&rest, ":");
    read_joined_reasons(parser, slice_trim_left(rest));
}

/* Whatever follows the function's place is a reason. */
static void read_heading(struct parser *parser, struct slice text)
{
    struct slice rest = {0}, source;
    const bool triggered = slice_cut(text, " " FAILURE_TRIGGER, &text, &rest);
    if (!triggered && slice_cut(text, ".py:", &source, &rest)) {
        slice_take(&rest, is_digit);
        text.len -= rest.len;
    }
    read_function(&parser->report->function, slice_trim_right(text));
    if (triggered)
        read_trigger(parser, rest);
    else
        read_joined_reasons(parser, slice_trim_left(rest));
}

void failure_read_stance(struct function *function, struct slice text)
{
    if (slice_cut(text, "', function name: '", &function->file, &text) &&
        slice_cut(text, "', line number: ", &function->name, &text))
        slice_to_u32(slice_take(&text, is_digit), &function->line);
}

static void read_message_line(struct parser *parser, struct slice text)
{
    struct slice rest = text;
    if (failure_take_stance(&rest)) {
        failure_read_stance(&parser->report->function, rest);
    } else if (failure_take_heading(&rest)) {
        if (slice_has_byte(slice_upto(text, text.len - rest.len), '('))
            read_tuple(parser, text);
        else
            read_heading(parser, rest);
    } else if (slice_eat(&rest, FAILURE_TRIGGER)) {
        read_trigger(parser, rest);
    } else if (slice_is(text, "-")) {
        read_reason_line(parser, SLICE(""));
    } else if (slice_eat(&rest, "- ") || !slice_ends(text, " failures:")) {
        read_reason(parser, rest);
    }
}

static enum report_form form_of(struct slice first_line)
{
    struct slice rest = first_line;
    if (failure_take_debug_info(&rest))
        return REPORT_DEBUG_INFO;
    rest = first_line;
    return !failure_skip_to_heading(&rest) && failure_skip_to_limit_line(&rest) ? REPORT_LIMIT
                                                                                : REPORT_RECOMPILE;
}

static bool is_exception(struct slice first_line)
{
    return slice_starts(first_line, "RuntimeError: ") ||
           slice_starts(first_line, "torch._dynamo.exc.");
}

/* Only a heading shows for certain that more follows it than belongs on its line. The tuple of 2.1
 * is one line by nature. */
static bool is_joined(const struct failure_report *report, struct slice text)
{
    if (report->form == REPORT_LIMIT)
        return !slice_starts(text, "last reason:") || slice_contains(text, " To log all recomp");
    return slice_starts(text, FAILURE_TRIGGER) || failure_take_stance(&text) ||
           (!slice_contains(slice_upto(text, LOOK_AHEAD), "('Recompiling") &&
            !slice_contains(slice_upto(text, LOOK_AHEAD), "(\"Recompiling") &&
            failure_take_heading(&text));
}

static void read_line(struct parser *parser, struct slice text)
{
    if (parser->report->form == REPORT_DEBUG_INFO)
        read_code_parts(parser, text);
    else if (parser->report->form == REPORT_LIMIT)
        read_limit_line(parser, text);
    else
        read_message_line(parser, text);
}

bool failure_report_parse(struct arena *arena, struct lines lines, const struct origin *origin,
                          struct failure_report *report, struct error *err)
{
    struct slice first = failure_without_dots(lines.at[0].text);
    *report = (struct failure_report){
        .file = lines.file,
        .line = lines.at[0].number,
        .origin = *origin,
        .form = slice_is(origin->artifact, "recompile_reasons") ? REPORT_RECOMPILE : form_of(first),
        .raised = is_exception(first)};
    struct parser parser = {.arena = arena, .report = report, .line = report->line};
    if (report->form == REPORT_LIMIT)
        failure_skip_to_limit_line(&first);
    else if (report->form == REPORT_RECOMPILE)
        failure_skip_to_heading(&first);
    if (is_joined(report, first))
        while (first.len > 0)
            read_line(&parser, joined_take_line(&first));
    else
        read_line(&parser, first);
    for (size_t i = 1; i < lines.len; i++) {
        parser.line = lines.at[i].number;
        read_line(&parser, failure_without_dots(lines.at[i].text));
    }
    VEC_EACH (const struct failure, failure, report->failures)
        if (scan_bracket_depth(failure->reason) > MAX_NESTING)
            return error_too_deep(err, place_at(lines.file, failure->line), "brackets");
    return true;
}

bool failure_report_repeats(const struct failure_report *later,
                            const struct failure_report *earlier)
{
    if ((later->form != REPORT_LIMIT && (!later->raised || earlier->raised)) ||
        earlier->form != REPORT_RECOMPILE ||
        !slice_equal(later->function.name, earlier->function.name))
        return false;
    for (size_t i = 0; later->failures.len > 0 && i < earlier->failures.len; i++)
        if (slice_equal(later->failures.at[0].reason, earlier->failures.at[i].reason) &&
            slice_equal(later->failures.at[0].failed_id, earlier->failures.at[i].failed_id))
            return true;
    return false;
}
