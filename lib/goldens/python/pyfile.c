#include "goldens/python/pyfile.h"

#include "goldens/python/pyhelper.h"

#include <strings.h>

struct reader {
    struct pyfile *file;
    struct arena *arena;
    struct helpers helpers;
};

void site_read(struct site *site, struct arena *arena, const struct pyfile *file,
               struct pyspan span)
{
    const struct pyoutline *outline = &file->outline;
    const struct pytoken *first = &outline->tokens.at[span.first];
    site->start = (struct place){file->name, first->line, first->column};
    site->source = outline_source(outline, span);
    if (!outline_is_strings(outline, span)) {
        const bool is_name = span.end == span.first + 1 && first->kind == PYTOKEN_WORD;
        site->problem = is_name ? "a variable" : "an expression";
        return;
    }
    struct buf value = {.arena = arena};
    site->style = literal_style_of(first->text);
    for (size_t i = span.first; i < span.end && !site->problem; i++) {
        struct slice text = outline->tokens.at[i].text;
        site->problem = literal_decode(text, &value);
        if (file->ascii_only && !slice_all(text, is_ascii))
            site->problem = "text outside ASCII in a file that is not UTF-8";
    }
    site->value = buf_slice(&value);
}

/* Only a literal True counts: keeping lines can make a false difference, never a false equal. */
static unsigned filters_of(const struct pycall *call)
{
    const bool by_position = slice_is(call->callee, "assertExpectedInline");
    unsigned filters = 0;
    for (size_t i = 0; i < call->count; i++) {
        const struct slice keyword = call->arguments[i].keyword;
        const size_t position = by_position && keyword.len == 0 ? i : 0;
        if (!slice_is(call->arguments[i].source, "True"))
            continue;
        if (position == 3 || slice_is(keyword, "ignore_comments"))
            filters |= IGNORE_COMMENTS;
        if (position == 4 || slice_is(keyword, "ignore_empty_lines"))
            filters |= IGNORE_EMPTY_LINES;
    }
    return filters;
}

static bool holds_check(const struct pyoutline *outline, const struct pycall *call)
{
    for (const struct pycall *inner = call + 1;
         inner < outline->calls.at + outline->calls.len && inner->name < call->close; inner++)
        if (check_golden_position(inner->callee) != NONE)
            return true;
    return false;
}

/* What the sites of one call share. */
static struct site call_site(const struct reader *reader, const struct pycall *call,
                             struct callee callee)
{
    const struct pyoutline *outline = &reader->file->outline;
    const bool known = callee.position != NONE;
    return (struct site){.callee = call->callee,
                         .call = call,
                         .owner = call->scope,
                         .assigned = call->assigned,
                         .line = call->line,
                         .first_line = call->first_line,
                         .position = NONE,
                         .filters = filters_of(call),
                         .known = known,
                         .ruled_out = !known && !callee.helper && holds_check(outline, call),
                         .wrapped = intern_find(&reader->helpers.wrappers, call->callee) != NONE};
}

static bool may_be_text(const struct pyargument *argument)
{
    return argument->source.len > 0 && !is_digit(argument->source.ptr[0]) &&
           !slice_among(argument->source, "True False None");
}

/* The arguments of a call that may be text and have a keyword. */
struct keywords {
    size_t all, named; /* the latter as a golden is */
};

static struct keywords count_keywords(const struct pycall *call)
{
    struct keywords keywords = {0};
    for (size_t i = 0; i < call->count; i++) {
        if (call->arguments[i].keyword.len == 0 || !may_be_text(&call->arguments[i]))
            continue;
        keywords.all++;
        keywords.named += keyword_names_golden(call->arguments[i].keyword);
    }
    return keywords;
}

static bool stands_as_golden(const struct site *site, struct keywords keywords)
{
    if (keyword_names_golden(site->keyword))
        return true;
    /* A lone positional argument is as likely the actual of a golden that has a keyword. */
    return site->is_last && keywords.named == 0 && (site->position != 0 || keywords.all == 0);
}

static void add_site(struct reader *reader, struct site site, struct pyspan span)
{
    site_read(&site, reader->arena, reader->file, span);
    VEC_PUSH(reader->arena, reader->file->sites, site);
}

static bool has_string(const struct pyoutline *outline, const struct pycall *call)
{
    for (size_t i = 0; i < call->count; i++)
        if (outline_is_strings(outline, call->arguments[i].span))
            return true;
    return false;
}

/* Adds a site for each golden of the call, literal or not, and for the strings of other calls. */
static void read_call(struct reader *reader, const struct pycall *call)
{
    const struct pyoutline *outline = &reader->file->outline;
    const struct callee callee = helpers_callee(&reader->helpers, call);
    const bool checks = callee.position != NONE || callee.helper;
    if (!checks && !has_string(outline, call))
        return;
    struct site shared = call_site(reader, call, callee);
    const struct keywords keywords = count_keywords(call);
    bool has_golden = false;
    for (size_t i = 0; i < call->count; i++) {
        const struct pyargument *argument = &call->arguments[i];
        const bool is_golden =
            argument->source.len > 0 && callee_takes_golden(callee, call, argument);
        if (!is_golden && (shared.known || !outline_is_strings(outline, argument->span)))
            continue;
        struct site site = shared;
        site.keyword = argument->keyword;
        site.position = argument->position;
        site.passed = callee.helper && is_golden;
        site.ruled_out |= callee.helper && !is_golden;
        site.is_last = argument->keyword.len == 0 &&
                       (i + 1 == call->count || call->arguments[i + 1].keyword.len > 0);
        site.is_last = callee.helper ? site.passed : site.is_last;
        site.well_placed = checks ? is_golden : stands_as_golden(&site, keywords);
        add_site(reader, site, argument->span);
        has_golden |= is_golden;
    }
    shared.passed = shared.is_last = callee.helper != NULL;
    if (checks && !has_golden)
        add_site(reader, shared, (struct pyspan){call->name + 1, call->close + 1});
}

bool call_may_check(const struct pycall *call)
{
    return call->statement_line > 0 && call->count > 1;
}

static void mark_crowded_lines(struct pyfile *file, struct arena *scratch)
{
    index_vec lines = {0};
    for (size_t i = 0; i < file->outline.calls.len; i++)
        if (call_may_check(&file->outline.calls.at[i]))
            VEC_PUSH(scratch, lines, file->outline.calls.at[i].statement_line);
    for (size_t i = 0, next = 0; i < file->sites.len; i++) {
        struct site *site = &file->sites.at[i];
        while (next < lines.len && lines.at[next] < site->first_line)
            next++;
        site->crowded = next + 1 < lines.len && lines.at[next + 1] == site->first_line;
    }
}

/* A comment on one of the first two lines may say "coding: latin-1". */
static bool declares_other_encoding(struct slice text)
{
    struct slice line, before, name;
    for (int i = 0; i < 2 && slice_next_line(&text, &line); i++) {
        if (!slice_starts(slice_trim_left(line), "#") ||
            !(slice_cut(line, "coding:", &before, &name) ||
              slice_cut(line, "coding=", &before, &name)))
            continue;
        name = slice_trim_left(name);
        return name.len < 3 || strncasecmp(name.ptr, "utf", 3) != 0;
    }
    return false;
}

bool pyfile_read(struct pyfile *file, struct arena *arena, const struct source *source,
                 struct error *err)
{
    *file = (struct pyfile){.name = source->name,
                            .text = source->text,
                            .ascii_only = declares_other_encoding(source->text)};
    struct arena scratch = {0};
    struct reader reader = {.file = file, .arena = arena};
    const bool read = outline_read(&file->outline, arena, file->name, file->text, err);
    if (read) {
        helpers_read(&reader.helpers, &scratch, &file->outline);
        for (size_t i = 0; i < file->outline.calls.len; i++)
            read_call(&reader, &file->outline.calls.at[i]);
        mark_crowded_lines(file, &scratch);
    }
    arena_free(&scratch);
    return read;
}
