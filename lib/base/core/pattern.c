#include "base/core/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>

/* PCRE2's own limit starts again at each position of the subject, so steps are counted here. */
enum { BASE_STEPS = 2000000, STEPS_PER_BYTE = 100, HEAP_KIB = 64 * 1024 };

struct pattern {
    struct place place;
    pcre2_code *code;
    char text[];
};

/* What one use of a pattern writes to. It must not move. */
struct attempt {
    size_t steps_left;
    pcre2_match_data *match;
    pcre2_match_context *context;
};

static int count_step(pcre2_callout_block *block, void *steps_left)
{
    (void)block;
    return (*(size_t *)steps_left)-- > 0 ? 0 : PCRE2_ERROR_MATCHLIMIT;
}

static void attempt_begin(struct attempt *attempt, const struct pattern *pattern, size_t bytes)
{
    *attempt = (struct attempt){BASE_STEPS + STEPS_PER_BYTE * bytes,
                                pcre2_match_data_create_from_pattern(pattern->code, NULL),
                                pcre2_match_context_create(NULL)};
    if (!attempt->match || !attempt->context)
        out_of_memory();
    pcre2_set_heap_limit(attempt->context, HEAP_KIB);
    pcre2_set_callout(attempt->context, count_step, &attempt->steps_left);
}

static void attempt_end(struct attempt *attempt)
{
    pcre2_match_data_free(attempt->match);
    pcre2_match_context_free(attempt->context);
}

static bool report(struct error *err, const struct pattern *pattern, struct place subject, int code)
{
    PCRE2_UCHAR message[128];
    pcre2_get_error_message(code, message, sizeof message);
    const bool runs_away = code == PCRE2_ERROR_MATCHLIMIT || code == PCRE2_ERROR_HEAPLIMIT ||
                           code == PCRE2_ERROR_DEPTHLIMIT;
    return error_set(err, pattern->place, "the pattern '%s' %s %s:%u: %s", pattern->text,
                     runs_away ? "runs away on" : "cannot be applied to", subject.file,
                     subject.line, (const char *)message);
}

static bool compile(struct pattern **out, struct slice text, uint32_t options, struct place place,
                    struct error *err)
{
    int code = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)text.ptr, text.len,
                                         options | PCRE2_AUTO_CALLOUT, &code, &offset, NULL);
    if (!compiled) {
        PCRE2_UCHAR message[128];
        pcre2_get_error_message(code, message, sizeof message);
        return error_set(err, place, "bad pattern '%.*s': %s, at its character %zu",
                         SLICE_ARGS(text), (const char *)message, (size_t)offset);
    }
    struct pattern *pattern = *out = calloc(1, sizeof *pattern + text.len + 1);
    if (!pattern)
        out_of_memory();
    *pattern = (struct pattern){place, compiled};
    memcpy(pattern->text, text.ptr, text.len);
    return true;
}

bool pattern_compile(struct pattern **out, const char *text, struct place place, struct error *err)
{
    return compile(out, slice_of(text), 0, place, err);
}

bool pattern_compile_typed(struct pattern **out, struct slice typed, struct error *err)
{
    bool has_capital = false;
    for (size_t i = 0; i < typed.len; i++)
        has_capital |= is_upper(typed.ptr[i]);
    return compile(out, typed, has_capital ? 0 : PCRE2_CASELESS, (struct place){0}, err);
}

void pattern_free(struct pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_code_free(pattern->code);
    free(pattern);
}

bool pattern_search(const struct pattern *pattern, struct slice subject, struct place subject_place,
                    bool *found, struct error *err)
{
    struct attempt attempt;
    attempt_begin(&attempt, pattern, subject.len);
    const int result = pcre2_match(pattern->code, (PCRE2_SPTR)(subject.len ? subject.ptr : ""),
                                   subject.len, 0, 0, attempt.match, attempt.context);
    attempt_end(&attempt);
    *found = result >= 0;
    return *found || result == PCRE2_ERROR_NOMATCH || report(err, pattern, subject_place, result);
}

bool pattern_finds(const struct pattern *pattern, struct slice text)
{
    bool found = false;
    struct error runs_away;
    return slice_contains(text, pattern->text) ||
           (pattern_search(pattern, text, place_at("", 0), &found, &runs_away) && found);
}

bool pattern_replace(const struct pattern *pattern, struct slice subject,
                     struct place subject_place, const char *replacement, struct buf *out,
                     size_t *count, struct error *err)
{
    const uint32_t options =
        PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_SUBSTITUTE_UNSET_EMPTY;
    PCRE2_SIZE len = subject.len + 1;
    int result = PCRE2_ERROR_NOMEMORY;
    for (int pass = 0; pass < 2 && result == PCRE2_ERROR_NOMEMORY; pass++) {
        struct attempt attempt;
        attempt_begin(&attempt, pattern, subject.len);
        VEC_RESERVE(out->arena, *out, out->len + len);
        len = out->cap - out->len;
        result = pcre2_substitute(pattern->code, (PCRE2_SPTR)(subject.len ? subject.ptr : ""),
                                  subject.len, 0, options, attempt.match, attempt.context,
                                  (PCRE2_SPTR)replacement, PCRE2_ZERO_TERMINATED,
                                  (PCRE2_UCHAR *)out->at + out->len, &len);
        attempt_end(&attempt);
        if (len > MAX_LINE_BYTES + (size_t)1 && result == PCRE2_ERROR_NOMEMORY)
            break;
    }
    if (result < 0)
        return report(err, pattern, subject_place, result);
    out->len += len;
    *count += (size_t)result;
    return true;
}
