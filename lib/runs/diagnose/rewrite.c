#include "runs/diagnose/rewrite.h"

#include "base/core/utf8.h"
#include "base/syntax/dotted.h"
#include "base/syntax/scan.h"
#include "base/syntax/value.h"

/* Nested brackets are scanned once for each level. */
enum { LONGEST_LINE = 400 };

struct slice rewrite_fill(struct arena *arena, const char *text, const struct reading *reading,
                          struct slice reason)
{
    static const char names[] = "sondtrv";
    const struct slice parts[] = {reading->subject,
                                  reading->older,
                                  reading->newer,
                                  reading->detail,
                                  reading->other,
                                  reason,
                                  reading->varying.len > 0 ? reading->varying : reading->detail};
    struct buf out = {.arena = arena};
    for (; text && *text; text++) {
        if (*text == '$')
            buf_add(&out, parts[strchr(names, *++text) - names]);
        else
            buf_byte(&out, *text);
    }
    return buf_slice(&out);
}

/* Whether a method can follow it without brackets: a name with its attributes, items and calls. */
static bool is_primary(struct slice text)
{
    struct slice inside;
    if (text.len == 0 || is_digit(text.ptr[0]))
        return false;
    while (slice_take(&text, is_word_or_dot).len > 0 || scan_group(&text, &inside))
        continue;
    return text.len == 0;
}

/* From the surest way to know the argument to the least sure. */
enum clue { BY_FUNCTION, BY_NAME, BY_POSITION, CLUES };

struct search {
    const struct call_parameter *parameter;
    struct slice found[CLUES];
    size_t counts[CLUES];
};

static void note(struct search *search, enum clue clue, struct slice argument)
{
    search->found[clue] = argument;
    search->counts[clue]++;
}

/* A compiled function or a model is often called by another name, but seldom through a module. */
static bool may_be_compiled(struct slice callee)
{
    slice_eat(&callee, "self.");
    return is_identifier(callee) && !is_upper(callee.ptr[0]) &&
           !slice_among(callee,
                        "print round float int bool str len list tuple dict set sum min max "
                        "abs range zip enumerate sorted next iter");
}

static void search_call(struct search *search, struct slice callee, struct slice arguments)
{
    const struct call_parameter *parameter = search->parameter;
    const bool is_named = slice_equal(path_last(callee), parameter->function);
    struct slice at_position = {0}, argument;
    bool is_positional = true;
    for (uint32_t i = 0; scan_next_part(&arguments, ',', &argument); i++) {
        struct slice value = argument;
        const struct slice word = slice_take(&value, is_word);
        const bool is_keyword = !slice_starts(value, "==") && slice_eat(&value, "=");
        is_positional &= !is_keyword && !slice_starts(argument, "*");
        if (is_positional && (parameter->position == NONE ? slice_equal(argument, parameter->name)
                                                          : i == parameter->position))
            at_position = argument;
        if (is_keyword && slice_equal(word, parameter->name))
            note(search, is_named ? BY_FUNCTION : BY_NAME, value);
    }
    if (at_position.len > 0 && is_named)
        note(search, BY_FUNCTION, at_position);
    else if (at_position.len > 0 && may_be_compiled(callee))
        note(search, slice_equal(at_position, parameter->name) ? BY_NAME : BY_POSITION,
             at_position);
}

static struct slice find_argument(struct slice line, const struct call_parameter *parameter)
{
    struct search search = {parameter};
    for (struct slice rest = scan_without_comment(line), text; rest.len > 0;) {
        if (scan_string(&rest, &text))
            continue;
        const struct slice callee = slice_take(&rest, is_word_or_dot);
        struct slice call = rest;
        if (callee.len == 0)
            slice_advance(&rest, 1);
        else if (slice_starts(call, "(") && scan_group(&call, &text))
            search_call(&search, callee, text);
    }
    for (int clue = 0; clue < CLUES; clue++)
        if (search.counts[clue] > 0)
            return search.counts[clue] == 1 ? search.found[clue] : SLICE("");
    return SLICE("");
}

struct slice rewrite_argument(struct arena *arena, struct slice line,
                              const struct call_parameter *parameter, const char *form)
{

    const struct slice found = line.len > LONGEST_LINE ? SLICE("") : find_argument(line, parameter);
    /* A form with two places would run a call in the argument twice. */
    if (found.len == 0 || (slice_count_byte(slice_of(form), '$') > 1 && slice_has_byte(found, '(')))
        return SLICE("");
    struct reading argument = {.subject = found};
    if (form[0] == '$' && !is_primary(found))
        argument.subject = arena_printf(arena, "(%.*s)", SLICE_ARGS(found));
    struct buf out = {.arena = arena};
    buf_add(&out, slice_between(line.ptr, found.ptr));
    buf_add(&out, rewrite_fill(arena, form, &argument, SLICE("")));
    buf_add(&out, slice_between(slice_end(found), slice_end(line)));
    return buf_slice(&out);
}

/* In `x.item() if flag else 0` the condition calls nothing, so it is not what reads the value. */
static bool has_call_in_condition(struct slice code)
{
    for (struct slice before; slice_cut(code, " if ", &before, &code);)
        if (!slice_contains(code, " else ") ||
            slice_contains(slice_upto(code, slice_find(code, " else ")), "("))
            return true;
    return false;
}

bool rewrite_needs_number(struct slice code)
{
    return slice_starts(code, "if ") || slice_starts(code, "elif ") ||
           slice_starts(code, "while ") || slice_starts(code, "for ") ||
           has_call_in_condition(code) || slice_contains(code, "range(") ||
           slice_contains(code, "f\"") || slice_contains(code, "f'") ||
           slice_contains(code, ".format(");
}

bool rewrite_writes_to(struct slice line, struct slice name)
{
    struct slice inside;
    slice_eat(&line, "return ");
    if (name.len == 0 || !slice_eat_slice(&line, name))
        return false;
    const bool is_item = slice_starts(line, "[") && scan_group(&line, &inside);
    if (slice_eat(&line, "."))
        return slice_ends(slice_take(&line, is_word), "_") && slice_starts(line, "(");
    line = slice_trim(line);
    const struct slice sign = slice_upto(line, slice_find_byte(line, ' '));
    return slice_among(sign, "+= -= *= /= //= %= **= &= |= ^=") || (is_item && slice_is(sign, "="));
}

bool rewrite_returns(struct slice line, struct slice name)
{
    line = scan_without_comment(line);
    if (line.len > LONGEST_LINE || !slice_eat(&line, "return "))
        return false;
    for (struct slice part, inside; scan_next_part(&line, ',', &part);) {
        const size_t colon = scan_until(part, ":");
        part = colon < part.len ? slice_trim(slice_from(part, colon + 1)) : part;
        if (slice_equal(part, name))
            return true;
        if (line.len == 0 && scan_group(&part, &inside) && part.len == 0)
            line = inside;
    }
    return false;
}

struct slice rewrite_condition(struct slice line)
{
    line = scan_without_comment(line);
    if (!slice_eat(&line, "if "))
        return SLICE("");
    const size_t colon = scan_until(line, ":");
    return slice_starts(slice_from(line, colon), ":") ? slice_trim(slice_upto(line, colon))
                                                      : SLICE("");
}

struct slice rewrite_nan_test(struct slice code)
{
    const bool is_test = slice_contains(code, "isnan(") || slice_contains(code, "isinf(") ||
                         slice_contains(code, "isfinite(");
    return is_test && slice_eat(&code, "if ") && slice_eat_suffix(&code, ":") &&
                   !slice_contains(code, " or ") && !slice_contains(code, " and ") &&
                   !slice_contains(code, "math.") && !slice_contains(code, ".item()")
               ? code
               : SLICE("");
}

struct slice rewrite_sole_argument(struct slice line, const char *ending)
{
    struct slice name, arguments;
    return value_split_call(scan_without_comment(line), &name, &arguments) &&
                   slice_ends(name, ending) && scan_until(arguments, ",") == arguments.len
               ? arguments
               : SLICE("");
}

void rewrite_as_regex(struct buf *out, struct slice text)
{
    while (text.len > 0) {
        uint32_t code = (unsigned char)text.ptr[0];
        const size_t len = utf8_decode(text, &code);
        const char byte = slice_advance(&text, len > 0 ? len : 1).ptr[0];
        if (code < 0x80 && (is_word(byte) || byte == '\''))
            buf_byte(out, byte);
        else if (byte == '[' || byte == ']' || byte == '.' || byte == '(' || byte == ')')
            buf_printf(out, "\\%c", byte);
        else
            buf_printf(out, code < 0x100 ? "\\x%02x" : "\\U%08x", code);
    }
    buf_byte(out, '$');
}
