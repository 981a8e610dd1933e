#include "python/pyfile.h"

#include "python/pyhelper.h"
#include "python/pytoken.h"

#include <strings.h>
#include <zlib.h>

struct scope {
    struct slice name;
    uint32_t line, column;
    uint32_t helper; /* NONE for a class */
};

struct reader {
    struct pyfile *file;
    struct arena *arena, scratch;
    pytoken_vec tokens;
    VEC(struct scope) scopes;
    struct intern wrappers;
    struct slice alias; /* that assert_expected_inline is imported as */
    struct helpers helpers;
    bool helpers_known;        /* in the second pass */
    index_vec statement_lines; /* of each call with several arguments that starts a statement */
    uint32_t decorated_from;   /* the line of the first decorator of the next definition, or 0 */
    size_t outer_close;        /* the last token of the latest outermost call */
};

/* The tokens [first, end) of one argument, after its keyword. */
struct argument {
    struct slice keyword;
    size_t first, end;
    size_t next; /* after its comma */
};

/* Which positional argument is the golden, or NONE for any other callee. */
static uint32_t golden_position(struct slice callee)
{
    if (slice_is(callee, "Expect"))
        return 0;
    if (slice_among(callee, "assertExpectedInline assert_expected_inline"))
        return 1;
    return slice_among(callee, "assertExpectedRaisesInline assertExpectedInlineMunged") ? 2 : NONE;
}

static bool token_is(const struct reader *reader, size_t index, const char *text)
{
    return index < reader->tokens.len && slice_is(reader->tokens.at[index].text, text);
}

/* argument = [ word "=" ] { token | brackets }, up to a comma that is not a lambda's */
static struct argument next_argument(const struct reader *reader, size_t first, size_t close)
{
    const struct pytoken *tokens = reader->tokens.at;
    struct argument argument = {.first = first};
    if (tokens[first].kind == PYTOKEN_WORD && token_is(reader, first + 1, "="))
        argument = (struct argument){.keyword = tokens[first].text, .first = first + 2};
    size_t at = argument.first;
    for (size_t lambdas = 0; at < close && (lambdas > 0 || !token_is(reader, at, ",")); at++) {
        lambdas += token_is(reader, at, "lambda");
        lambdas -= lambdas > 0 && token_is(reader, at, ":");
        if (tokens[at].kind == PYTOKEN_OPEN)
            at = tokens[at].partner;
    }
    argument.end = at;
    argument.next = at + 1;
    while (token_is(reader, argument.first, "(") &&
           tokens[argument.first].partner + 1 == argument.end) {
        argument.first++;
        argument.end--;
    }
    return argument;
}

static bool is_only_strings(const struct reader *reader, struct argument argument)
{
    for (size_t i = argument.first; i < argument.end; i++)
        if (reader->tokens.at[i].kind != PYTOKEN_STRING)
            return false;
    return argument.first < argument.end;
}

static bool is_ascii(char c)
{
    return (unsigned char)c < 0x80;
}

static void read_literal(struct reader *reader, struct argument argument, struct site *site)
{
    struct buf value = {.arena = reader->arena};
    site->style = literal_style_of(reader->tokens.at[argument.first].text);
    for (size_t i = argument.first; i < argument.end && !site->problem; i++) {
        struct slice text = reader->tokens.at[i].text;
        site->problem = literal_decode(text, &value);
        slice_take(&text, is_ascii);
        if (reader->file->ascii_only && text.len > 0)
            site->problem = "text outside ASCII in a file that is not UTF-8";
    }
    site->value = buf_slice(&value);
}

static void add_site(struct reader *reader, struct site site, struct argument argument)
{
    const struct pytoken *first = &reader->tokens.at[argument.first];
    site.keyword = argument.keyword;
    site.start = (struct place){reader->file->name, first->line, first->column};
    site.source =
        slice_between(first->text.ptr, slice_end(reader->tokens.at[argument.end - 1].text));
    if (is_only_strings(reader, argument))
        read_literal(reader, argument, &site);
    else if (argument.end == argument.first + 1 && first->kind == PYTOKEN_WORD)
        site.problem = "a variable";
    else
        site.problem = "an expression";
    VEC_PUSH(reader->arena, reader->file->sites, site);
}

/* Only a literal True counts: keeping lines can make a false difference, never a false equal. */
static unsigned filter_of(const struct reader *reader, struct argument argument, struct slice name)
{
    if (argument.end != argument.first + 1 || !token_is(reader, argument.first, "True"))
        return 0;
    if (slice_is(name, "ignore_comments"))
        return IGNORE_COMMENTS;
    return slice_is(name, "ignore_empty_lines") ? IGNORE_EMPTY_LINES : 0;
}

static struct slice parameter_name(struct slice callee, struct argument argument, size_t position)
{
    if (argument.keyword.len > 0 || !slice_is(callee, "assertExpectedInline"))
        return argument.keyword;
    if (position == 3)
        return SLICE("ignore_comments");
    return position == 4 ? SLICE("ignore_empty_lines") : SLICE("");
}

static struct site call_site(const struct reader *reader, size_t name)
{
    const struct pytoken *tokens = reader->tokens.at;
    const struct pytoken *close = &tokens[tokens[name + 1].partner];
    size_t head = name;
    while (head >= 2 && token_is(reader, head - 1, ".") && tokens[head - 2].kind == PYTOKEN_WORD)
        head -= 2;
    return (struct site){.callee = tokens[name].text,
                         .scope = reader->scopes.len ? VEC_LAST(reader->scopes).name : SLICE(""),
                         .scope_line = reader->scopes.len ? VEC_LAST(reader->scopes).line : 1,
                         .callee_column = tokens[name].column,
                         .close = {reader->file->name, close->line, close->column},
                         .dotted = name > 0 && token_is(reader, name - 1, "."),
                         .call = (uint32_t)name,
                         .line = tokens[name].line,
                         .first_line = tokens[head].line,
                         .nested = name < reader->outer_close};
}

static bool positional_follows(const struct reader *reader, struct argument argument, size_t close)
{
    return argument.next < close && !token_is(reader, argument.next + 1, "=");
}

static uint32_t shape_of(const struct reader *reader, size_t name, size_t close)
{
    uLong sum = 0;
    for (const struct pytoken *token = reader->tokens.at + name; token < reader->tokens.at + close;
         token++)
        if (token->kind != PYTOKEN_STRING)
            sum = crc32_z(sum, (const Bytef *)token->text.ptr, token->text.len);
    return (uint32_t)sum;
}

static bool holds_known_call(const struct reader *reader, size_t name, size_t close)
{
    for (size_t at = name + 2; at < close; at++)
        if (token_is(reader, at + 1, "(") && golden_position(reader->tokens.at[at].text) != NONE)
            return true;
    return false;
}

/* Tells the function that is being read what it checks: the call's sites from `first` on. */
static void note_goldens(struct reader *reader, size_t first, bool through_helper)
{
    const uint32_t helper = reader->scopes.len ? VEC_LAST(reader->scopes).helper : NONE;
    if (helper != NONE && through_helper)
        reader->helpers.all.at[helper].unclear = true;
    for (size_t i = first; helper != NONE && i < reader->file->sites.len; i++) {
        const struct site *site = &reader->file->sites.at[i];
        if (site->known && site->problem && !reader->helpers_known)
            helper_checks(&reader->helpers.all.at[helper], site->source);
    }
}

static void note_statement(struct reader *reader, size_t name, size_t arguments)
{
    const struct pytoken *tokens = reader->tokens.at;
    size_t head = name;
    while (head >= 2 && token_is(reader, head - 1, "."))
        head -= 2;
    while (head > 0 && !tokens[head].starts_line && token_is(reader, head - 1, "("))
        head--;
    if (arguments > 1 && !reader->helpers_known &&
        (head == 0 || tokens[head].starts_line || token_is(reader, head - 1, ";")))
        VEC_PUSH(&reader->scratch, reader->statement_lines, tokens[head].line);
}

/* What the arguments of one call come to. */
struct arguments {
    size_t count;
    unsigned filters;
    bool skips, has_golden;
};

/* Adds a site for each golden of the call, literal or not, and for the strings of other calls. */
static struct arguments read_arguments(struct reader *reader, struct site site, uint32_t wanted,
                                       const struct helper *helper)
{
    struct arguments all = {0};
    const size_t close = reader->tokens.at[site.call + 1].partner;
    bool unpacked = false;
    for (size_t at = site.call + 2; at < close; all.count++) {
        const struct argument argument = next_argument(reader, at, close);
        unpacked |= token_is(reader, at, "*");
        site.position = unpacked ? NONE : (uint32_t)all.count;
        site.is_last = argument.keyword.len == 0 && !positional_follows(reader, argument, close);
        site.passed = helper && helper_takes_golden(helper, &site, argument.keyword);
        site.ruled_out = helper && !site.passed;
        site.is_last = helper ? site.passed : site.is_last;
        const bool is_golden =
            site.passed ||
            (site.known && (argument.keyword.len ? slice_is(argument.keyword, "expect")
                                                 : site.position == wanted));
        if (is_golden ? argument.first < argument.end
                      : !site.known && is_only_strings(reader, argument)) {
            add_site(reader, site, argument);
            all.has_golden |= is_golden;
        }
        all.filters |=
            filter_of(reader, argument, parameter_name(site.callee, argument, all.count));
        all.skips |= slice_is(argument.keyword, "skip");
        at = argument.next;
    }
    return all;
}

static void read_call(struct reader *reader, size_t name)
{
    struct site site = call_site(reader, name);
    const size_t close = reader->tokens.at[name + 1].partner, first_site = reader->file->sites.len;
    const uint32_t wanted =
        slice_equal(site.callee, reader->alias) && !site.dotted ? 1 : golden_position(site.callee);
    site.known = wanted != NONE;
    const struct helper *helper =
        reader->helpers_known && !site.known ? helpers_find(&reader->helpers, &site) : NULL;
    reader->outer_close = site.nested ? reader->outer_close : close;
    const struct arguments all = read_arguments(reader, site, wanted, helper);
    site.position = NONE;
    site.passed = site.is_last = helper != NULL;
    if (!all.has_golden && (site.known || helper))
        add_site(reader, site, (struct argument){.first = name + 1, .end = close + 1});
    if (site.known && all.skips)
        intern_borrow(&reader->wrappers, site_function(&site));
    note_goldens(reader, first_site, all.skips && !site.known);
    note_statement(reader, name, all.count);
    if (first_site == reader->file->sites.len)
        return;
    const uint32_t shape = shape_of(reader, name, close);
    const bool only_surrounds = !site.known && !helper && holds_known_call(reader, name, close);
    for (size_t i = first_site; i < reader->file->sites.len; i++) {
        reader->file->sites.at[i].filters = all.filters;
        reader->file->sites.at[i].shape = shape;
        reader->file->sites.at[i].ruled_out |= only_surrounds;
    }
}

/* `name` is the token after "def". */
static uint32_t add_helper(struct reader *reader, size_t name)
{
    if (reader->helpers_known || !token_is(reader, name + 1, "("))
        return NONE;
    const struct pytoken *tokens = reader->tokens.at;
    struct helper helper = {.name = tokens[name].text};
    if (reader->scopes.len > 0)
        helper.parent = VEC_LAST(reader->scopes).name;
    const size_t close = tokens[name + 1].partner;
    uint32_t position = 0;
    for (size_t at = name + 2; at < close; at = next_argument(reader, at, close).next) {
        position = token_is(reader, at, "*") ? NONE : position;
        if (tokens[at].kind != PYTOKEN_WORD)
            continue;
        VEC_PUSH(&reader->scratch, helper.parameters,
                 (struct parameter){.name = tokens[at].text, .position = position});
        position += position != NONE;
    }
    return helpers_add(&reader->helpers, helper);
}

static bool follow_scope(struct reader *reader, size_t at, struct error *err)
{
    const struct pytoken *token = &reader->tokens.at[at];
    while (reader->scopes.len > 0 && VEC_LAST(reader->scopes).column >= token->column)
        reader->scopes.len--;
    const uint32_t line = reader->decorated_from ? reader->decorated_from : token->line;
    reader->decorated_from = token_is(reader, at, "@") ? line : 0;
    at += token_is(reader, at, "async");
    if ((!token_is(reader, at, "def") && !token_is(reader, at, "class")) ||
        at + 1 == reader->tokens.len)
        return true;
    if (reader->scopes.len == MAX_NESTING)
        return error_too_deep(err, place_at(reader->file->name, token->line), "definitions");
    struct scope scope = {reader->tokens.at[at + 1].text, line, token->column,
                          token_is(reader, at, "def") ? add_helper(reader, at + 1) : NONE};
    if (reader->scopes.len > 0)
        scope.name = arena_printf(reader->arena, "%.*s.%.*s",
                                  SLICE_ARGS(slice_upto(VEC_LAST(reader->scopes).name, 1024)),
                                  SLICE_ARGS(scope.name));
    VEC_PUSH(&reader->scratch, reader->scopes, scope);
    return true;
}

static bool starts_call(const struct reader *reader, size_t at)
{
    const struct pytoken *tokens = reader->tokens.at;
    return tokens[at].kind == PYTOKEN_WORD && token_is(reader, at + 1, "(") &&
           !tokens[at + 1].starts_line &&
           !slice_among(tokens[at].text, "and assert elif else if in is not or return yield") &&
           !(at > 0 && slice_among(tokens[at - 1].text, "def class"));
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

static bool read_sites(struct reader *reader, struct error *err)
{
    reader->file->sites.len = reader->scopes.len = reader->outer_close = reader->decorated_from = 0;
    for (size_t at = 0; at < reader->tokens.len; at++) {
        if (reader->tokens.at[at].starts_line && !follow_scope(reader, at, err))
            return false;
        if (token_is(reader, at, "assert_expected_inline") && token_is(reader, at + 1, "as") &&
            at + 2 < reader->tokens.len)
            reader->alias = reader->tokens.at[at + 2].text;
        if (starts_call(reader, at))
            read_call(reader, at);
    }
    return true;
}

static void mark_sites(struct reader *reader)
{
    const index_vec lines = reader->statement_lines;
    size_t next = 0;
    for (size_t i = 0; i < reader->file->sites.len; i++) {
        struct site *site = &reader->file->sites.at[i];
        site->wrapped = intern_find(&reader->wrappers, site->callee) != NONE;
        while (next < lines.len && lines.at[next] < site->first_line)
            next++;
        site->crowded = next + 1 < lines.len && lines.at[next + 1] == site->first_line;
    }
}

bool pyfile_read(struct pyfile *file, struct arena *arena, const struct source *source,
                 struct error *err)
{
    *file = (struct pyfile){.name = source->name,
                            .text = source->text,
                            .ascii_only = declares_other_encoding(source->text)};
    struct reader reader = {.file = file, .arena = arena};
    reader.wrappers.arena = reader.helpers.names.arena = &reader.scratch;
    bool read = pytokens_read(&reader.scratch, file->name, file->text, &reader.tokens, err) &&
                read_sites(&reader, err);
    /* A helper may be defined below its calls. */
    reader.helpers_known = true;
    bool has_helpers = false;
    for (size_t i = 0; i < reader.helpers.all.len; i++)
        has_helpers |= reader.helpers.all.at[i].has_golden;
    read = read && (!has_helpers || read_sites(&reader, err));
    mark_sites(&reader);
    arena_free(&reader.scratch);
    return read;
}
