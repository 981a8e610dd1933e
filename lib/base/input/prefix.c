#include "base/input/prefix.h"

enum { LONGEST_PART = 512 };

/* In `pattern`, '9' stands for a digit. */
static bool eat_pattern(struct slice *text, const char *pattern)
{
    size_t i = 0;
    for (; pattern[i]; i++)
        if (i == text->len ||
            (pattern[i] == '9' ? !is_digit(text->ptr[i]) : text->ptr[i] != pattern[i]))
            return false;
    *text = slice_from(*text, i);
    return true;
}

/* One space ends a prefix. Editors strip it from empty lines. */
static bool eat_gap(struct slice *text)
{
    return text->len == 0 || slice_eat(text, " ");
}

static bool is_token_byte(char c)
{
    return c != ' ';
}

/* time = hh:mm:ss [ ("." | ",") digits ] */
static bool eat_time(struct slice *text)
{
    if (!eat_pattern(text, "99:99:99"))
        return false;
    if (eat_pattern(text, ".9") || eat_pattern(text, ",9"))
        slice_take(text, is_digit);
    return true;
}

/* Each function below consumes one part, or returns false; the caller then restores `text`. */

/* 2026-03-04T09:15:02.1200457Z, in brackets on Jenkins, with a stream id on GitLab */
static bool take_timestamp(struct slice *text, struct prefix *prefix)
{
    slice_eat(text, "\xef\xbb\xbf");
    const bool bracketed = slice_eat(text, "[");
    const struct slice stamp = *text;
    const bool dated = eat_pattern(text, "9999-99-99T") || eat_pattern(text, "9999-99-99 ");
    if (!eat_time(text))
        return false;
    const bool zoned =
        slice_eat(text, "Z") || eat_pattern(text, "+99:99") || eat_pattern(text, "-99:99");
    if ((bracketed && !slice_eat(text, "]")) || !eat_gap(text))
        return false;
    if (dated && zoned && !eat_pattern(text, "99O "))
        eat_pattern(text, "99E ");
    prefix->stamp = stamp;
    return true;
}

/* gh run view --log: JOB TAB STEP TAB timestamp */
static bool take_ci_columns(struct slice *text, struct prefix *prefix)
{
    for (int column = 0; column < 2; column++) {
        const size_t tab = slice_find_byte(slice_upto(*text, LONGEST_PART), '\t');
        if (tab == NOT_FOUND || tab == 0)
            return false;
        *text = slice_from(*text, tab + 1);
    }
    return take_timestamp(text, prefix);
}

static bool is_role_byte(char c)
{
    return is_letter(c) || c == '_';
}

/* [rank3]: from PyTorch, or [default0]: from torchrun --tee, which knows only the local rank */
static bool take_rank_tag(struct slice *text, struct prefix *prefix)
{
    if (!slice_eat(text, "["))
        return false;
    const struct slice role = slice_take(text, is_role_byte);
    uint32_t rank = 0;
    if (role.len == 0 || !slice_to_u32(slice_take(text, is_digit), &rank) || !slice_eat(text, "]:"))
        return false;
    if (slice_is(role, "rank"))
        slice_eat(text, " ");
    prefix->origin.rank = rank;
    return true;
}

/* (Worker pid=4127), from Ray and vLLM; it may also hold rank=0 and ip=... */
static bool take_worker_tag(struct slice *text, struct prefix *prefix)
{
    if (!slice_eat(text, "("))
        return false;
    const size_t close = slice_find_byte(slice_upto(*text, LONGEST_PART), ')');
    const struct slice tag = slice_upto(*text, close);
    struct slice before, after;
    uint32_t process = 0;
    if (close == NOT_FOUND || !slice_cut(tag, "pid=", &before, &after) ||
        !slice_to_u32(slice_take(&after, is_digit), &process))
        return false;
    *text = slice_from(*text, close + 1);
    if (!eat_gap(text))
        return false;
    prefix->origin.process = process;
    if (slice_cut(tag, " rank=", &before, &after))
        slice_to_u32(slice_take(&after, is_digit), &prefix->origin.rank);
    return true;
}

/* From 2.3: V1225 11:22:49.117000 6916 torch/_dynamo/guards.py:5014], or any tail of that */
static bool take_log_head(struct slice *text, struct prefix *prefix)
{
    const struct slice stamp = *text;
    struct slice dated = slice_from(*text, 1);
    if (is_upper(text->ptr[0]) && eat_pattern(&dated, "9999 "))
        *text = dated;
    const bool timed = eat_time(text);
    struct slice rest = *text = slice_trim_left(*text);
    struct slice id = slice_take(&rest, is_digit);
    if (id.len > 0 && slice_eat(&rest, " "))
        *text = slice_trim_left(rest);
    else
        id.len = 0;

    /* A whole prefix is certain enough to allow spaces in the path. */
    const struct slice near = slice_upto(*text, LONGEST_PART);
    rest = near;
    const size_t end =
        timed && id.len ? slice_find_byte(near, ']') : slice_take(&rest, is_token_byte).len - 1;
    if (end == NOT_FOUND || near.ptr[end] != ']')
        return false;
    const struct slice site = slice_upto(near, end);
    struct slice path = site;
    slice_take_last(&path, is_digit);
    *text = slice_from(*text, end + 1);
    if (path.len == site.len || !slice_ends(path, ".py:") || !eat_gap(text))
        return false;
    /* 2.3 prints a thread id here, which is too long to be taken for a process. */
    if (id.len < 9)
        slice_to_u32(id, &prefix->origin.process);
    if (timed)
        prefix->stamp = stamp;
    prefix->site = site;
    prefix->origin.logged = true;
    return true;
}

static bool is_compile_id_byte(char c)
{
    return is_id_byte(c) || c == '-';
}

/* [0/1], [0/1_1] for a second attempt, [!0/1/0] under compiled autograd */
static bool take_compile_id(struct slice *text, struct prefix *prefix)
{
    if (!slice_eat(text, "["))
        return false;
    const struct slice id = slice_take(text, is_compile_id_byte);
    const bool restarted = eat_pattern(text, "_9");
    if (restarted)
        slice_take(text, is_digit);
    if ((!slice_has_byte(id, '/') && !slice_starts(id, "!")) || !slice_eat(text, "]") ||
        !eat_gap(text))
        return false;
    prefix->origin.compile_id = id;
    prefix->restarted = restarted;
    prefix->origin.logged = true;
    return true;
}

/* From 2.3: [__graph_code] */
static bool take_artifact(struct slice *text, struct prefix *prefix)
{
    if (!slice_eat(text, "[__"))
        return false;
    const struct slice name = slice_take(text, is_word);
    if (name.len == 0 || !slice_eat(text, "]") || !eat_gap(text))
        return false;
    prefix->origin.artifact = name;
    prefix->origin.logged = true;
    return true;
}

static bool take_level(struct slice *text)
{
    const struct slice word = slice_take(text, is_upper);
    return word.len > 0 && slice_among(word, "DEBUG INFO WARNING ERROR CRITICAL");
}

/* An artifact's logger is named after it. */
static bool set_logger(struct prefix *prefix, struct slice logger)
{
    struct slice module;
    slice_cut(logger, ".__", &module, &prefix->origin.artifact);
    prefix->site = logger;
    return prefix->origin.logged = true;
}

/* 2.1: torch._dynamo.guards.__guards: [DEBUG], or the level alone */
static bool take_logger(struct slice *text, struct prefix *prefix)
{
    struct slice logger = {0};
    if (slice_starts(*text, "torch.")) {
        logger = slice_take(text, is_token_byte);
        if (!slice_eat_suffix(&logger, ":") || !slice_eat(text, " "))
            return false;
    }
    return slice_eat(text, "[") && take_level(text) && slice_eat(text, "]") && eat_gap(text) &&
           set_logger(prefix, logger);
}

/* TORCH_LOGS_FORMAT=short, which is Python's own default: DEBUG:torch._dynamo.guards.__guards: */
static bool take_short_head(struct slice *text, struct prefix *prefix)
{
    if (!take_level(text) || !slice_eat(text, ":") || !slice_starts(*text, "torch."))
        return false;
    const struct slice logger = slice_take_word(text, true);
    return slice_eat(text, ":") && set_logger(prefix, logger);
}

static bool is_dot(char c)
{
    return c == '.';
}

static bool eat_dots(struct slice *text)
{
    if (slice_starts(*text, "..."))
        slice_take(text, is_dot);
    else if (!slice_eat(text, "…") && !slice_eat(text, "[...]"))
        return false;
    *text = slice_trim_left(*text);
    return true;
}

/* A prefix cut down by hand: "...", or "V1225 ...". Dots alone may be anything, so what is left of
 * the prefix must follow them. */
static bool take_elided_head(struct slice *text, struct prefix *prefix)
{
    struct slice after = slice_from(*text, 1);
    const bool dated = is_upper(text->ptr[0]) && eat_pattern(&after, "9999");
    if (dated) {
        *text = slice_trim_left(after);
        eat_time(text);
        *text = slice_trim_left(*text);
        slice_take(text, is_digit);
        *text = slice_trim_left(*text);
    }
    if (!eat_dots(text))
        return false;
    if (slice_eat(text, "]"))
        *text = slice_trim_left(*text);
    after = *text;
    if (after.len > 0 && take_log_head(&after, prefix)) {
        *text = after;
        return true;
    }
    struct prefix ignored = {0};
    struct slice id = *text, artifact = *text;
    if (!dated && !take_compile_id(&id, &ignored) && !take_artifact(&artifact, &ignored))
        return false;
    prefix->origin.logged = true;
    return true;
}

typedef bool part_reader(struct slice *text, struct prefix *prefix);

static inline bool try_part(part_reader *take, struct slice *text, struct prefix *prefix)
{
    struct slice rest = *text;
    if (rest.len == 0 || !take(&rest, prefix))
        return false;
    *text = rest;
    return true;
}

/* Wrappers nest in any order. The log prefix comes last, and its parts have one order. */
void prefix_peel(struct slice *text, struct prefix *prefix)
{
    *prefix = (struct prefix){.origin = {.rank = NONE}};
    for (;;) {
        struct slice rest = *text;
        const margin marks = peel_any_margin(&rest);
        const bool indented = text->len > 0 && is_blank(text->ptr[0]);
        rest = slice_trim_left(rest);
        if (!try_part(take_log_head, &rest, prefix))
            try_part(take_elided_head, &rest, prefix);
        try_part(take_compile_id, &rest, prefix);
        if (!try_part(take_artifact, &rest, prefix) && prefix->site.len == 0)
            try_part(take_logger, &rest, prefix);
        if (!prefix->origin.logged && !try_part(take_short_head, &rest, prefix) &&
            !try_part(take_timestamp, &rest, prefix) && !try_part(take_rank_tag, &rest, prefix) &&
            !try_part(take_worker_tag, &rest, prefix) &&
            (indented || !try_part(take_ci_columns, &rest, prefix)))
            return;
        *text = rest;
        prefix->outer = prefix->outer * 5 + marks;
        if (prefix->origin.logged)
            return;
    }
}

/* The start of the log prefix whose time has its first colon at `colon`, or NOT_FOUND. */
static size_t record_start(struct slice text, size_t colon)
{
    static const char *const dates[] = {"9999 99:99:99.9", "9999-99-99 99:99:99,9"};
    for (size_t i = 0; i < COUNT_OF(dates); i++) {
        const size_t lead = strcspn(dates[i], ":");
        struct slice rest = slice_from(text, colon - lead);
        if (colon <= lead || !eat_pattern(&rest, dates[i]))
            continue;
        const size_t start = colon - lead - 1;
        struct slice tag = slice_upto(text, start);
        if (!slice_eat_suffix(&tag, "]:"))
            return start;
        slice_take_last(&tag, is_digit);
        return slice_eat_suffix(&tag, "[rank") ? tag.len : start;
    }
    return NOT_FOUND;
}

bool prefix_find_inside(struct slice *text, struct prefix *prefix)
{
    for (size_t at = 0, skip = 0; (skip = slice_find_byte(slice_from(*text, at), ':')) != NOT_FOUND;
         at += skip + 1) {
        const size_t start = record_start(*text, at + skip);
        if (start == NOT_FOUND)
            continue;
        struct slice rest = slice_from(*text, start);
        struct prefix inner;
        prefix_peel(&rest, &inner);
        if (inner.site.len == 0)
            return false;
        inner.outer = prefix->outer;
        if (inner.origin.rank == NONE)
            inner.origin.rank = prefix->origin.rank;
        if (inner.origin.process == 0)
            inner.origin.process = prefix->origin.process;
        *text = rest;
        *prefix = inner;
        return true;
    }
    return false;
}

static unsigned two_digits(struct slice text, size_t at)
{
    return 10 * (unsigned)(text.ptr[at] - '0') + (unsigned)(text.ptr[at + 1] - '0');
}

/* Consumes "V1225 " or "2026-12-25T", and returns the day of the year from 1; else 0. */
static unsigned take_day(struct slice *stamp)
{
    static const unsigned before[] = {0, 31, 60, 91, 121, 152, 182, 213, 244, 274, 305, 335};
    const bool has_level = is_upper(stamp->ptr[0]);
    if (!has_level && stamp->ptr[2] == ':')
        return 0;
    const unsigned month = two_digits(*stamp, has_level ? 1 : 5);
    const unsigned day = two_digits(*stamp, has_level ? 3 : 8);
    *stamp = slice_from(*stamp, has_level ? strlen("V1225 ") : strlen("2026-12-25T"));
    return month >= 1 && month <= COUNT_OF(before) ? before[month - 1] + day : 0;
}

uint64_t prefix_time(const struct prefix *prefix)
{
    struct slice stamp = prefix->stamp;
    if (stamp.len == 0)
        return 0;
    uint64_t time = take_day(&stamp);
    time = ((time * 24 + two_digits(stamp, 0)) * 60 + two_digits(stamp, 3)) * 60 +
           two_digits(stamp, 6);
    stamp = slice_from(stamp, strlen("11:22:49"));
    struct slice fraction = {0};
    if (slice_eat(&stamp, ".") || slice_eat(&stamp, ","))
        fraction = slice_take(&stamp, is_digit);
    for (size_t i = 0; i < 6; i++)
        time = time * 10 + (i < fraction.len ? (unsigned)(fraction.ptr[i] - '0') : 0);
    return time;
}
