#include "base/regex.h"

#include "base/arena.h"

#include <stdlib.h>
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* A pattern that backtracks this much on one line is taken not to match it. */
enum { MOST_STEPS = 100000 };

struct regex {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    size_t len;
    char literal[];
};

struct regex *regex_new(struct slice pattern, struct error *err)
{
    uint32_t options = PCRE2_CASELESS;
    for (size_t i = 0; i < pattern.len; i++)
        options = is_upper(pattern.ptr[i]) ? 0 : options;
    int status = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)(pattern.len ? pattern.ptr : ""), pattern.len,
                                     options, &status, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(status, message, sizeof message);
        error_set(err, (struct place){0}, "bad pattern '%.*s': %s", SLICE_ARGS(pattern), message);
        return NULL;
    }
    struct regex *regex = malloc(sizeof *regex + pattern.len);
    if (!regex)
        out_of_memory();
    *regex = (struct regex){code, pcre2_match_data_create(1, NULL),
                            pcre2_match_context_create(NULL), pattern.len};
    if (!regex->match || !regex->limits)
        out_of_memory();
    memcpy(regex->literal, pattern.len ? pattern.ptr : "", pattern.len);
    pcre2_set_match_limit(regex->limits, MOST_STEPS);
    return regex;
}

bool regex_finds(struct regex *regex, struct slice text)
{
    return pcre2_match(regex->code, (PCRE2_SPTR)(text.len ? text.ptr : ""), text.len, 0, 0,
                       regex->match, regex->limits) >= 0 ||
           slice_find_slice(text, (struct slice){regex->literal, regex->len}) != NOT_FOUND;
}

void regex_free(struct regex *regex)
{
    if (!regex)
        return;
    pcre2_match_context_free(regex->limits);
    pcre2_match_data_free(regex->match);
    pcre2_code_free(regex->code);
    free(regex);
}
