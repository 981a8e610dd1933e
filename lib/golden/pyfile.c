#include "golden/pyfile.h"

#include "base/intern.h"
#include "golden/pytoken.h"

#include <strings.h>
#include <zlib.h>

struct scope {
    struct slice name;
    uint32_t line, column;
};

struct reader {
    struct pyfile *file;
    struct arena *arena, scratch;
    pytoken_vec tokens;
    VEC(struct scope) scopes;
    struct intern wrappers;
    uint32_t decorated_from; /* the line of the first decorator of the next definition, or 0 */
    size_t outer_close; /* the last token of the latest outermost call */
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

static struct slice innermost(struct slice scope)
{
    const size_t dot = slice_find_last(scope, ".");
    return dot == NOT_FOUND ? scope : slice_from(scope, dot + 1);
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
                         .nested = name < reader->outer_close,
                         .known = golden_position(tokens[name].text) != NONE};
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

static void read_call(struct reader *reader, size_t name)
{
    struct site site = call_site(reader, name);
    const size_t close = reader->tokens.at[name + 1].partner, first_site = reader->file->sites.len;
    const uint32_t wanted = golden_position(site.callee);
    unsigned filters = 0;
    bool skips = false, unpacked = false;
    reader->outer_close = site.nested ? reader->outer_close : close;
    for (size_t at = name + 2, position = 0; at < close; position++) {
        const struct argument argument = next_argument(reader, at, close);
        unpacked |= token_is(reader, at, "*");
        const bool is_golden = argument.keyword.len ? slice_is(argument.keyword, "expect")
                                                    : position == wanted && !unpacked;
        site.position = unpacked ? NONE : (uint32_t)position;
        site.is_last = argument.keyword.len == 0 && !positional_follows(reader, argument, close);
        if (site.known ? is_golden && argument.first < argument.end
                       : is_only_strings(reader, argument))
            add_site(reader, site, argument);
        filters |= filter_of(reader, argument, parameter_name(site.callee, argument, position));
        skips |= slice_is(argument.keyword, "skip");
        at = argument.next;
    }
    site.position = NONE;
    if (site.known && reader->file->sites.len == first_site)
        add_site(reader, site, (struct argument){.first = name + 1, .end = close + 1});
    if (site.known && skips)
        intern_borrow(&reader->wrappers, innermost(site.scope));
    const uint32_t shape = first_site < reader->file->sites.len ? shape_of(reader, name, close) : 0;
    for (size_t i = first_site; i < reader->file->sites.len; i++) {
        reader->file->sites.at[i].filters = filters;
        reader->file->sites.at[i].shape = shape;
    }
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
    struct scope scope = {reader->tokens.at[at + 1].text, line, token->column};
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

bool pyfile_read(struct pyfile *file, struct arena *arena, const struct source *source,
                 struct error *err)
{
    *file = (struct pyfile){.name = source->name,
                            .text = source->text,
                            .ascii_only = declares_other_encoding(source->text)};
    struct reader reader = {.file = file, .arena = arena};
    reader.wrappers.arena = &reader.scratch;
    bool read = pytokens_read(&reader.scratch, file->name, file->text, &reader.tokens, err);
    for (size_t at = 0; read && at < reader.tokens.len; at++) {
        read = !reader.tokens.at[at].starts_line || follow_scope(&reader, at, err);
        if (starts_call(&reader, at))
            read_call(&reader, at);
    }
    for (size_t i = 0; i < file->sites.len; i++)
        file->sites.at[i].wrapped = intern_find(&reader.wrappers, file->sites.at[i].callee) != NONE;
    arena_free(&reader.scratch);
    return read;
}

size_t pyfile_first_from(const struct pyfile *file, uint32_t line)
{
    size_t low = 0, high = file->sites.len;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (file->sites.at[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* How surely a site is the golden, among the sites of its line. */
static unsigned certainty(const struct site *site)
{
    return 8U * site->known + 4U * site->wrapped + 2U * slice_starts(site->keyword, "expect") +
           site->style.triple;
}

static bool no_call_at(const struct pyfile *file, uint32_t line, struct error *err)
{
    uint32_t nearest = 0, least = UINT32_MAX;
    for (size_t i = 0; i < file->sites.len; i++) {
        const struct site *site = &file->sites.at[i];
        const uint32_t distance = site->line > line ? site->line - line : line - site->line;
        if ((site->known || site->wrapped) && distance < least) {
            least = distance;
            nearest = site->line;
        }
    }
    if (!nearest)
        return error_set(err, place_at(file->name, line), "no call with a golden starts here");
    return error_set(err, place_at(file->name, line),
                     "no call with a golden starts here; the nearest starts at line %u", nearest);
}

bool site_may_be_golden(const struct site *site)
{
    if (site->known || (site->wrapped && site->is_last))
        return true;
    if ((site->nested && !site->wrapped) ||
        slice_among(site->callee, "assert_expected assertExpected cleandoc dedent print"))
        return false;
    return site->style.triple || slice_starts(site->keyword, "expect") ||
           (site->is_last && site->value.len == 0) || slice_contains(site->value, "\n");
}

bool pyfile_find(const struct pyfile *file, uint32_t line, uint32_t column,
                 const struct site **found, struct error *err)
{
    const struct site *best = NULL;
    bool tied = false;
    for (size_t i = 0; i < file->sites.len; i++) {
        const struct site *site = &file->sites.at[i];
        if (column ? site->start.line != line || site->start.column != column
                   : (site->line != line && site->first_line != line) || !site_may_be_golden(site))
            continue;
        if (best && certainty(site) < certainty(best))
            continue;
        tied = best && certainty(site) == certainty(best);
        best = tied ? best : site;
    }
    if (!best && column)
        return error_set(err, (struct place){file->name, line, column},
                         "no string argument of a call starts here");
    if (!best)
        return no_call_at(file, line, err);
    if (tied)
        return error_set(err, place_at(file->name, line),
                         "several strings here could be the golden; name one by where it starts, "
                         "as in %s:%u:%u",
                         file->name, best->start.line, best->start.column);
    *found = best;
    return !best->problem || site_refuse(best, file->name, err);
}

bool site_refuse(const struct site *site, const char *file, struct error *err)
{
    return error_set(err, place_at(file, site->line), "the golden is not a plain literal but %s",
                     site->problem);
}

uint32_t site_value_line(const struct site *site)
{
    struct slice body = slice_from(site->source, site->style.prefix.len + 3);
    return site->start.line + (site->style.triple && !site->style.raw && slice_eat(&body, "\\") &&
                               python_line_end(body));
}

bool site_is_in(const struct site *site, struct slice function)
{
    return slice_equal(innermost(site->scope), function);
}

static bool is_python_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r') || (c >= 0x1c && c <= 0x1f);
}

struct slice filter_lines(struct arena *arena, struct slice text, unsigned filters)
{
    if (!filters)
        return text;
    struct buf kept = {.arena = arena};
    bool more = true;
    for (const char *separator = ""; more;) {
        struct slice line = text;
        more = slice_cut(text, "\n", &line, &text);
        struct slice content = line;
        slice_take(&content, is_python_space);
        if (content.len == 0 ? filters & IGNORE_EMPTY_LINES
                             : filters & IGNORE_COMMENTS && content.ptr[0] == '#')
            continue;
        buf_text(&kept, separator);
        buf_add(&kept, line);
        separator = "\n";
    }
    return buf_slice(&kept);
}
