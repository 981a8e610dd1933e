#include "goldens/testlog/testlog.h"

#include "base/core/buf.h"
#include "base/input/prefix.h"
#include "goldens/testlog/tally.h"

#define ACCEPT_HINT "To accept the new output, re-run test"
#define PACKED_MARK "For graphdiff --from-log: "

struct scanner {
    struct arena *arena;
    struct slice rest;
    uint32_t line;
    struct mismatch next;  /* holds the frames so far */
    struct buf listing;    /* since the last frame */
    struct slice function; /* the first that the listing defines */
    bool marks_statement;  /* the listing has pytest's ">" */
    struct slice title;
    bool actual_is_cut;
    bool awaits_hint; /* the last message was cut off */
    uint32_t latest;  /* the mismatch since the last line of --tb=line, or NONE */
    struct failure_tally *tally;
};

void listing_append(struct buf *listing, struct slice source)
{
    for (struct slice line; slice_next_line(&source, &line);) {
        line = slice_trim_left(peel_line_end(line));
        buf_add(listing, line);
        buf_text(listing, line.len ? "\n" : "");
    }
}

static bool next_line(struct scanner *scanner, struct slice *line)
{
    if (!slice_next_line(&scanner->rest, line))
        return false;
    scanner->line++;
    slice_eat_suffix(line, "\r");
    *line = peel_colour(scanner->arena, *line);
    return true;
}

static void forget_listing(struct scanner *scanner)
{
    scanner->listing.len = 0;
    scanner->function = SLICE("");
    scanner->marks_statement = false;
}

static void forget_frames(struct scanner *scanner)
{
    scanner->next = (struct mismatch){0};
    scanner->actual_is_cut = false;
    forget_listing(scanner);
}

/* File "PATH", line N, in FUNCTION; `text` is left after it. */
static bool take_native_frame(struct slice *text, struct test_frame *frame)
{
    struct slice before, rest;
    if (!slice_cut(*text, "File \"", &before, &rest) ||
        !slice_cut(rest, "\", line ", &frame->path, &rest) ||
        !slice_to_u32(slice_take(&rest, is_digit), &frame->line))
        return false;
    if (slice_eat(&rest, ", in "))
        frame->function = slice_take(&rest, is_word);
    *text = rest;
    return true;
}

/* PATH:N: in FUNCTION above its source, or PATH:N: below a listing */
static bool is_pytest_frame(struct scanner *scanner, struct slice text, struct test_frame *frame)
{
    const size_t end = slice_find(text, ".py:");
    struct slice rest = slice_from(text, end + 4);
    if (end == NOT_FOUND || is_blank(text.ptr[0]) || slice_starts(text, "E ") ||
        !slice_to_u32(slice_take(&rest, is_digit), &frame->line) || !slice_eat(&rest, ":"))
        return false;
    frame->path = slice_upto(text, end + 3);
    if (slice_eat(&rest, " in ")) {
        frame->function = slice_take(&rest, is_word);
        return true;
    }
    if (scanner->marks_statement)
        frame->listing = arena_copy(scanner->arena, buf_slice(&scanner->listing));
    frame->function = scanner->function;
    return slice_trim(rest).len == 0;
}

/* Removes what stood in front of the message's first line; its numbers may have changed. */
static bool strip_like(struct slice *line, struct slice prefix)
{
    while (prefix.len > 0 && line->len > 0) {
        if (slice_take(&prefix, is_digit).len > 0) {
            if (slice_take(line, is_digit).len == 0)
                return false;
            continue;
        }
        if (prefix.ptr[0] != line->ptr[0])
            return false;
        prefix = slice_from(prefix, 1);
        *line = slice_from(*line, 1);
    }
    return slice_trim(prefix).len == 0;
}

static bool ends_message(struct slice line)
{
    return slice_starts(line, "AssertionError: ") || slice_starts(line, "==========") ||
           slice_starts(line, "Traceback (most recent call last):") ||
           slice_starts(line, "FAILED ") || slice_starts(line, "SUBFAILED");
}

/* Under --tb=line, pytest puts its E before the first line only. */
static struct slice body_prefix(const struct scanner *scanner, struct slice prefix)
{
    struct scanner ahead = *scanner;
    struct slice line, outer = prefix;
    if (!slice_eat_suffix(&outer, "E   ") || !next_line(&ahead, &line) || strip_like(&line, prefix))
        return prefix;
    return arena_printf(scanner->arena, "%.*s    ", SLICE_ARGS(outer));
}

/* Returns whether the message ends in expecttest's hint, which is left out of the body. */
static bool read_body(struct scanner *scanner, struct slice prefix, struct mismatch *mismatch)
{
    struct slice line, after;
    if (slice_cut(mismatch->heading, " : " ACCEPT_HINT, &mismatch->heading, &after))
        return true;
    struct scanner ahead = *scanner;
    struct buf body = {.arena = scanner->arena};
    bool hinted = false;
    prefix = body_prefix(scanner, prefix);
    while (!hinted && next_line(&ahead, &line) && strip_like(&line, prefix) &&
           !ends_message(line)) {
        hinted = slice_cut(line, ACCEPT_HINT, &line, &after);
        if (hinted)
            slice_eat_suffix(&line, " : ");
        buf_add(&body, line);
        buf_text(&body, hinted ? "" : "\n");
    }
    mismatch->body = buf_slice(&body);
    if (hinted) {
        scanner->rest = ahead.rest;
        scanner->line = ahead.line;
    }
    return hinted;
}

static bool passes_through(const struct scanner *scanner, const char *functions)
{
    for (size_t i = 0; i < scanner->next.frames.len; i++)
        if (slice_among(scanner->next.frames.at[i].function, functions))
            return true;
    return slice_among(scanner->function, functions);
}

static const char *problem_of(const struct scanner *scanner, const struct mismatch *mismatch,
                              bool hinted)
{
    if (scanner->actual_is_cut)
        return "this old expecttest prints only a part of the actual text";
    if (slice_starts(mismatch->body, "Diff is "))
        return "the diff is truncated in the log; set maxDiff = None in the test class";
    if (!hinted && !mismatch->in_file)
        return "the diff is cut off in the log";
    return mismatch->body.len == 0 ? "the log has no diff; unittest prints none for a text of over "
                                     "65,536 characters"
                                   : NULL;
}

static void add_mismatch(struct scanner *scanner, struct mismatch mismatch)
{
    for (size_t i = 0; i < mismatch.frames.len; i++)
        tally_explain(scanner->tally, mismatch.frames.at[i].function);
    scanner->latest = (uint32_t)scanner->tally->found.len;
    VEC_PUSH(scanner->arena, scanner->tally->found, mismatch);
}

static void read_assertion(struct scanner *scanner, struct slice prefix, struct slice heading)
{
    struct test_frame frame = {0};
    const bool in_summary = tally_names_test(prefix, &prefix, &frame);
    if (in_summary) {
        forget_frames(scanner);
        VEC_PUSH(scanner->arena, scanner->next.frames, frame);
    }
    struct mismatch mismatch = scanner->next;
    mismatch.log_line = scanner->line;
    mismatch.heading = heading;
    mismatch.title = scanner->title;
    const bool unified = slice_starts(heading, "Mismatch between actual and expect strings:");
    const bool quotes = slice_starts(heading, "'") || slice_starts(heading, "\"");
    if (!unified && !quotes && !slice_contains(heading, ACCEPT_HINT))
        return;
    mismatch.form = unified ? MISMATCH_UNIFIED : MISMATCH_NDIFF;
    const bool hinted = read_body(scanner, prefix, &mismatch);
    mismatch.in_file = !hinted && passes_through(scanner, "assertExpected");
    mismatch.problem = problem_of(scanner, &mismatch, hinted);
    const bool is_golden = hinted || unified || mismatch.in_file ||
                           passes_through(scanner, "assertExpectedInline assert_expected_inline");
    scanner->awaits_hint = !hinted && (is_golden || in_summary);
    /* The summary repeats a message, and matters only where the traceback is missing. */
    if (in_summary && hinted && scanner->tally->summary.len > 0)
        VEC_LAST(scanner->tally->summary) = mismatch;
    else if (is_golden && (!in_summary || hinted))
        add_mismatch(scanner, mismatch);
    forget_frames(scanner);
}

/* PATH:N: MESSAGE ends each failure under --tb=line. Before pytest 9 it is all there is. */
static bool read_crash(struct scanner *scanner, struct slice text)
{
    struct slice path, message;
    if (!slice_cut(text, ".py:", &path, &message) || is_blank(text.ptr[0]) ||
        slice_starts(text, "E ") || slice_take(&message, is_digit).len == 0 ||
        !slice_eat(&message, ": "))
        return false;
    if (scanner->latest == NONE && may_open_mismatch(message))
        add_mismatch(scanner, (struct mismatch){.log_line = scanner->line,
                                                .problem = "--tb=line shows too little of this "
                                                           "failure; run pytest with --tb=short"});
    VEC_PUSH(scanner->arena, scanner->tally->crashes, scanner->latest);
    scanner->latest = NONE;
    forget_frames(scanner);
    return true;
}

/* expecttest's hint ends a message whose start was lost, or is of an unknown form. */
static void read_stray_hint(struct scanner *scanner, struct slice before)
{
    slice_eat(&before, "E ");
    if (slice_trim(before).len > 0 && !slice_ends(before, " : "))
        return;
    struct mismatch mismatch = scanner->next;
    mismatch.log_line = scanner->line;
    mismatch.problem = "the message of this failure is cut off, or has an unknown form";
    if (!scanner->awaits_hint && !scanner->tally->in_summary)
        add_mismatch(scanner, mismatch);
    scanner->awaits_hint = false;
    forget_frames(scanner);
}

/* File "PATH", line N, in FUNCTION: CRC PAYLOAD */
static void read_packed(struct scanner *scanner, struct slice text)
{
    struct mismatch mismatch = {.form = MISMATCH_PACKED, .log_line = scanner->line};
    struct test_frame frame = {0};
    struct slice before;
    if (!take_native_frame(&text, &frame))
        return;
    slice_cut(text, ": ", &before, &text);
    slice_cut(slice_trim(text), " ", &mismatch.heading, &mismatch.body);
    mismatch.in_file = !slice_ends(frame.path, ".py");
    mismatch.problem = packed_problem(scanner->arena, mismatch.body);
    VEC_PUSH(scanner->arena, mismatch.frames, frame);
    add_mismatch(scanner, mismatch);
    tally_quote(scanner->tally, &mismatch);
}

static void read_source_line(struct scanner *scanner, struct slice text)
{
    /* pytest rules off frames with "_ _ _", and tests with "___ test_name ___". */
    if (slice_starts(text, "_ _ _")) {
        forget_listing(scanner);
        return;
    }
    /* The frames of a chained exception's cause say nothing of where the golden is. */
    if (slice_contains(text, "Traceback (most recent call last):") ||
        slice_starts(text, "During handling of the above exception") ||
        slice_starts(text, "The above exception was the direct cause") ||
        (slice_starts(text, "_") && slice_ends(text, "_"))) {
        forget_frames(scanner);
        return;
    }
    struct slice code = slice_trim_left(text);
    slice_eat(&code, "async ");
    if (scanner->function.len == 0 && slice_eat(&code, "def "))
        scanner->function = slice_take(&code, is_word);
    scanner->marks_statement |= slice_starts(text, "> ");
    scanner->actual_is_cut |= slice_contains(text, "(expect, actual[:len(expect)]");
    if (scanner->function.len > 0)
        listing_append(&scanner->listing, text);
}

static void read_line(struct scanner *scanner, struct slice line)
{
    struct slice before, after, text = line;
    if (!tally_is_terse(scanner->tally))
        scanner->latest = NONE;
    if (slice_cut(line, PACKED_MARK, &before, &after)) {
        read_packed(scanner, after);
        return;
    }
    struct prefix prefix;
    prefix_peel(&text, &prefix);
    if (tally_read_line(scanner->tally, text, scanner->line)) {
        forget_frames(scanner);
        scanner->title = text;
        scanner->awaits_hint = false;
        return;
    }
    if (tally_is_terse(scanner->tally) && !slice_contains(text, ": in ") &&
        read_crash(scanner, text))
        return;
    if (slice_cut(line, "AssertionError: ", &before, &after))
        read_assertion(scanner, before, after);
    else if (slice_cut(text, ACCEPT_HINT, &before, &after))
        read_stray_hint(scanner, before);
    struct test_frame frame = {0};
    /* A listing quotes goldens, and those may quote frames. */
    const bool in_listing = scanner->function.len > 0 && scanner->marks_statement;
    after = text;
    if ((!in_listing && take_native_frame(&after, &frame)) ||
        is_pytest_frame(scanner, text, &frame)) {
        VEC_PUSH(scanner->arena, scanner->next.frames, frame);
        forget_listing(scanner);
    } else {
        read_source_line(scanner, text);
    }
}

mismatch_vec testlog_read(struct arena *arena, struct slice log)
{
    struct failure_tally tally = {.explained = {.arena = arena}};
    struct scanner scanner = {
        .arena = arena, .rest = log, .listing = {.arena = arena}, .latest = NONE, .tally = &tally};
    for (struct slice line; next_line(&scanner, &line);)
        read_line(&scanner, line);
    return tally_finish(&tally);
}
