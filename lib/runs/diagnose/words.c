#include "runs/diagnose/internal.h"

#include "base/syntax/dotted.h"
#include "base/syntax/scan.h"
#include "read/guard/describe.h"

struct slice words_plain(struct arena *arena, struct slice source)
{
    struct buf text = {.arena = arena};
    describe_plain(&text, source);
    return buf_slice(&text);
}

/* Without Dynamo's wrappers around a value, and with `value` for what it kept across a break. */
static struct slice spoken(struct arena *arena, struct slice text)
{
    struct buf out = {.arena = arena};
    for (size_t at = 0; (at = slice_find(text, "___")) != NOT_FOUND;) {
        struct slice inside;
        buf_add(&out, slice_advance(&text, at));
        const struct slice name = slice_take(&text, is_word);
        if (slice_starts(name, "___stack")) {
            buf_text(&out, "value");
        } else if (slice_among(name, "___from_numpy ___as_tensor") && scan_group(&text, &inside)) {
            buf_add(&out, inside);
            if (slice_is(name, "___as_tensor"))
                slice_eat(&text, ".item()");
        } else {
            buf_add(&out, name);
        }
    }
    buf_add(&out, text);
    return buf_slice(&out);
}

/* A class with a __getattribute__ of its own is guarded as object.__getattribute__(a, 'b'). */
static struct slice as_attribute(struct arena *arena, struct slice source)
{
    struct slice rest = source, owner, name;
    return slice_eat(&rest, "object.__getattribute__(") && slice_eat_suffix(&rest, "')") &&
                   slice_cut(rest, ", '", &owner, &name) && is_identifier(name)
               ? arena_printf(arena, "%.*s.%.*s", SLICE_ARGS(owner), SLICE_ARGS(name))
               : source;
}

/* Whether a program could write this source. */
static bool is_writable(struct slice source)
{
    return !slice_contains(source, "___") && !slice_contains(source, ".__closure__") &&
           !slice_contains(source, ".__getitem__(") && !slice_contains(source, "dict.keys(") &&
           !slice_starts(source, ".");
}

static struct slice followed_by(struct arena *arena, struct slice text, const char *more)
{
    return arena_join(arena, text, " ", slice_of(more));
}

/* A wrapper's kwargs['x'] is its caller's x. Says whether the subject was such. */
static bool subject_unwrap(struct slice *subject)
{
    struct slice name = *subject;
    if (!slice_eat(&name, "kwargs['") || !slice_eat_suffix(&name, "']") || !is_identifier(name))
        return false;
    *subject = name;
    return true;
}

/* "FrameLocalsGuardAccessor(key='x', framelocals_idx=1)": the parameters are the first locals. */
static uint32_t local_index(const struct guard_set *set, const char *source)
{
    for (size_t i = 0; i < set->len; i++) {
        struct slice before, after;
        uint32_t index = NONE;
        if (set->at[i].role == GUARD_MANAGER && slice_is(set->at[i].code, source) &&
            slice_cut(set->at[i].text, "framelocals_idx=", &before, &after) &&
            slice_to_u32(slice_take(&after, is_digit), &index))
            return index;
    }
    return NONE;
}

static struct call_parameter parameter_of(struct arena *arena, const struct history *history,
                                          const struct finding *finding)
{
    const struct function *function = finding->function;
    struct call_parameter parameter = {function_resumed(function->name), .position = NONE};
    struct slice subject = finding->reading.subject;
    if (slice_eat(&subject, "args[") && slice_eat_suffix(&subject, "]")) {
        slice_to_u32(subject, &parameter.position);
        return parameter;
    }
    const bool is_keyword = subject_unwrap(&subject);
    if (!is_identifier(subject))
        return parameter;
    parameter.name = subject;
    if (is_keyword || finding->entry == NONE || function_is_resume(function->name))
        return parameter;
    const struct guard_set *set = entry_set(history, finding->entry);
    const uint32_t index =
        local_index(set, arena_printf(arena, "L['%.*s']", SLICE_ARGS(subject)).ptr);
    const bool is_method =
        local_index(set, "L['self']") == 0 || slice_is(function->name, "forward");
    parameter.position = index == NONE ? NONE : index - is_method;
    return parameter;
}

/* The calling line is rewritten here only where it calls the function by its name. */
static void write_conversion(struct arena *arena, const struct history *history,
                             struct finding *finding)
{
    const char *form = finding->advice->code;
    const struct slice call = finding->called_at.code;
    finding->conversion = (struct conversion){form, parameter_of(arena, history, finding)};
    if (finding->compile && finding->compile->is_called_directly &&
        slice_equal(path_last(call_callee(call)), finding->function->name))
        finding->should_call = rewrite_argument(arena, call, &finding->conversion.parameter, form);
}

/* Where a remedy names its subject by a word that the program does not have. */
static const char *meaning_of(struct slice subject, struct slice said, bool is_named)
{
    if (slice_contains(subject, "___stack"))
        return "Here, value is the result of the call that broke the graph; without that break, no "
               "guard is needed.";
    if (slice_starts(said, "args["))
        return "Here, args are the arguments of your call.";
    return is_named ? NULL : "Here, value is what the guard reads.";
}

static void write_advice(struct arena *arena, struct finding *finding, struct reading said,
                         struct slice reason)
{
    subject_unwrap(&said.subject);
    const struct remedy *remedy = finding->advice;
    const bool is_named = is_writable(said.subject);
    said.subject = is_named ? said.subject : SLICE("value");
    finding->explanation = rewrite_fill(arena, finding->cause->explanation, &said, reason);
    finding->remedy = rewrite_fill(arena, remedy->text, &said, reason);
    if (remedy->copies)
        finding->remedy = arena_printf(arena, UNLESS_SHARED "%c%.*s", remedy->text[0] - 'A' + 'a',
                                       SLICE_ARGS(slice_from(finding->remedy, 1)));
    finding->risk = rewrite_fill(arena, remedy->risk, &said, reason);

    if (slice_starts(said.varying, "["))
        finding->explanation = arena_printf(
            arena, "%.*s It varies in dimensions %.*s.", SLICE_ARGS(finding->explanation),
            SLICE_ARGS(slice_upto(slice_from(said.varying, 1), said.varying.len - 2)));
    if (finding->cause->may_be_shared && slice_starts(said.subject, "self."))
        finding->explanation = followed_by(arena, finding->explanation,
                                           "Either it changes between calls, or several layers "
                                           "share this code, each with its own.");
    const char *meaning = meaning_of(finding->reading.subject, said.subject, is_named);
    if (meaning && strstr(remedy->text, "$s"))
        finding->remedy = followed_by(arena, finding->remedy, meaning);
}

void words_write(struct arena *arena, const struct history *history, struct finding *finding)
{
    struct reading *reading = &finding->reading;
    const char *headline = finding->cause->headline;
    const struct slice reason = spoken(arena, words_plain(arena, finding->reason));
    reading->subject = words_plain(arena, reading->subject);
    finding->guarded = words_plain(arena, finding->guarded);
    reading->detail = words_plain(arena, reading->detail);
    reading->other = words_plain(arena, reading->other);
    struct reading said = *reading;
    said.subject = as_attribute(arena, spoken(arena, said.subject));
    said.other = spoken(arena, said.other);
    said.detail = spoken(arena, said.detail);
    /* The views add the values to a headline, so one that it names is not kept as a value. */
    if (strstr(headline, "$o")) {
        said.older = spoken(arena, words_plain(arena, said.older));
        reading->older = SLICE("");
    }
    write_advice(arena, finding, said, reason);
    if (finding->advice->code && is_writable(said.subject) &&
        slice_equal(said.subject, reading->subject) && said.subject.len > 0)
        write_conversion(arena, history, finding);
    if (slice_contains(reading->subject, "___stack"))
        said.subject = SLICE("a value from before the graph break");
    finding->headline = rewrite_fill(arena, headline, &said, reason);
}
