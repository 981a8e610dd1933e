#include "goldens/python/outline.h"

#include "base/core/buf.h"

#include <zlib.h>

enum { LONGEST_PATH = 1024 };

struct reader {
    struct pyoutline *outline;
    struct arena *arena;
    const char *name;
    VEC(struct pyscope *) open; /* the first is the module */
    struct slice assigned;
    uint32_t decorated_from; /* the line of the first decorator of the next definition, or 0 */
    uint32_t outer_close;    /* the last token of the latest outermost call */
};

bool outline_is_strings(const struct pyoutline *outline, struct pyspan span)
{
    for (size_t i = span.first; i < span.end; i++)
        if (outline->tokens.at[i].kind != PYTOKEN_STRING)
            return false;
    return span.first < span.end;
}

struct slice outline_source(const struct pyoutline *outline, struct pyspan span)
{
    const struct pytoken *tokens = outline->tokens.at;
    if (span.first >= span.end)
        return SLICE("");
    return slice_between(tokens[span.first].text.ptr, slice_end(tokens[span.end - 1].text));
}

uint32_t outline_shape(const struct pyoutline *outline, const struct pycall *call)
{
    uLong sum = 0;
    for (size_t at = call->name; at < call->close; at++) {
        const struct pytoken *token = &outline->tokens.at[at];
        if (token->kind != PYTOKEN_STRING)
            sum = crc32_z(sum, (const Bytef *)token->text.ptr, token->text.len);
    }
    return (uint32_t)sum;
}

/* The next comma that is not a lambda's or inside brackets, or else `close`. */
static uint32_t next_comma(const struct pyoutline *outline, uint32_t at, uint32_t close)
{
    for (size_t lambdas = 0; at < close && (lambdas > 0 || !outline_token_is(outline, at, ","));
         at++) {
        lambdas += outline_token_is(outline, at, "lambda");
        lambdas -= lambdas > 0 && outline_token_is(outline, at, ":");
        if (outline->tokens.at[at].kind == PYTOKEN_OPEN)
            at = outline->tokens.at[at].partner;
    }
    return at;
}

/* argument = [ word "=" ] { token } */
static struct pyargument read_argument(const struct pyoutline *outline, struct pyspan span)
{
    const struct pytoken *tokens = outline->tokens.at;
    struct pyargument argument = {0};
    if (tokens[span.first].kind == PYTOKEN_WORD && outline_token_is(outline, span.first + 1, "=")) {
        argument.keyword = tokens[span.first].text;
        span.first += 2;
    }
    while (outline_token_is(outline, span.first, "(") && tokens[span.first].partner + 1 == span.end)
        span = (struct pyspan){span.first + 1, span.end - 1};
    argument.span = span;
    argument.source = outline_source(outline, span);
    return argument;
}

static void read_arguments(struct reader *reader, struct pycall *call)
{
    const struct pyoutline *outline = reader->outline;
    const uint32_t close = call->close;
    for (uint32_t at = call->name + 2; at < close; at = next_comma(outline, at, close) + 1)
        call->count++;
    call->arguments = ARENA_NEW(reader->arena, struct pyargument, call->count);
    bool unpacked = false;
    for (uint32_t at = call->name + 2, i = 0; at < close; i++) {
        const uint32_t end = next_comma(outline, at, close);
        unpacked |= outline_token_is(outline, at, "*");
        call->arguments[i] = read_argument(outline, (struct pyspan){at, end});
        call->arguments[i].position = unpacked ? NONE : i;
        at = end + 1;
    }
}

static uint32_t statement_line(const struct pyoutline *outline, size_t head)
{
    const struct pytoken *tokens = outline->tokens.at;
    while (head >= 2 && outline_token_is(outline, head - 1, "."))
        head -= 2;
    while (head > 0 && !tokens[head].starts_line && outline_token_is(outline, head - 1, "("))
        head--;
    const bool starts =
        head == 0 || tokens[head].starts_line || outline_token_is(outline, head - 1, ";");
    return starts ? tokens[head].line : 0;
}

static void read_call(struct reader *reader, uint32_t name)
{
    struct pyoutline *outline = reader->outline;
    const struct pytoken *tokens = outline->tokens.at;
    size_t head = name;
    while (head >= 2 && outline_token_is(outline, head - 1, ".") &&
           tokens[head - 2].kind == PYTOKEN_WORD)
        head -= 2;
    struct pycall call = {.callee = tokens[name].text,
                          .scope = VEC_LAST(reader->open),
                          .name = name,
                          .close = tokens[name + 1].partner,
                          .line = tokens[name].line,
                          .first_line = tokens[head].line,
                          .statement_line = statement_line(outline, name),
                          .assigned = reader->assigned,
                          .dotted = name > 0 && outline_token_is(outline, name - 1, "."),
                          .nested = name < reader->outer_close};
    if (!call.nested)
        reader->outer_close = call.close;
    read_arguments(reader, &call);
    VEC_PUSH(reader->arena, outline->calls, call);
}

static bool starts_definition(const struct pyoutline *outline, size_t at)
{
    return outline_token_is(outline, at, "def") || outline_token_is(outline, at, "class");
}

static bool starts_call(const struct pyoutline *outline, size_t at)
{
    const struct pytoken *tokens = outline->tokens.at;
    return tokens[at].kind == PYTOKEN_WORD && outline_token_is(outline, at + 1, "(") &&
           !tokens[at + 1].starts_line && !(at > 0 && starts_definition(outline, at - 1)) &&
           !slice_among(tokens[at].text, "and assert elif else if in is not or return yield");
}

static void read_parameters(struct reader *reader, struct pyscope *function, uint32_t open)
{
    const struct pyoutline *outline = reader->outline;
    const uint32_t close = outline->tokens.at[open].partner;
    uint32_t position = 0;
    for (uint32_t at = open + 1; at < close; at = next_comma(outline, at, close) + 1) {
        position = outline_token_is(outline, at, "*") ? NONE : position;
        if (outline->tokens.at[at].kind != PYTOKEN_WORD)
            continue;
        VEC_PUSH(reader->arena, function->parameters,
                 (struct pyparameter){function, outline->tokens.at[at].text, position});
        position += position != NONE;
    }
}

static struct pyscope *open_scope(struct reader *reader, struct pyscope scope)
{
    struct pyscope *opened = ARENA_NEW(reader->arena, struct pyscope, 1);
    *opened = scope;
    opened->path = scope.name;
    if (scope.parent && scope.parent->parent)
        opened->path = arena_join(reader->arena, slice_upto(scope.parent->path, LONGEST_PATH), ".",
                                  scope.name);
    VEC_PUSH(reader->arena, reader->open, opened);
    VEC_PUSH(reader->arena, reader->outline->scopes, opened);
    return opened;
}

/* target = { word "." } word ( "=" | ":" | "+" ). Returns the last word, or nothing. */
static struct slice assigned_name(const struct pyoutline *outline, uint32_t at)
{
    const struct pytoken *tokens = outline->tokens.at;
    while (outline_token_is(outline, at + 1, "."))
        at += 2;
    const bool assigns = at + 1 < outline->tokens.len &&
                         slice_among(tokens[at + 1].text, "= : +") &&
                         !slice_among(tokens[at].text, "else try except finally");
    return assigns ? tokens[at].text : SLICE("");
}

static bool start_line(struct reader *reader, uint32_t at, struct error *err)
{
    const struct pyoutline *outline = reader->outline;
    const struct pytoken *tokens = outline->tokens.at, *first = &tokens[at];
    while (reader->open.len > 1 && VEC_LAST(reader->open)->column >= first->column)
        reader->open.len--;
    const uint32_t line = reader->decorated_from ? reader->decorated_from : first->line;
    reader->decorated_from = outline_token_is(outline, at, "@") ? line : 0;
    at += outline_token_is(outline, at, "async");
    if (at + 1 >= outline->tokens.len)
        return true;
    reader->assigned = assigned_name(outline, at);
    if (!starts_definition(outline, at))
        return true;
    if (reader->open.len > MAX_NESTING)
        return error_too_deep(err, place_at(reader->name, first->line), "definitions");
    struct pyscope *scope =
        open_scope(reader, (struct pyscope){.name = tokens[at + 1].text,
                                            .parent = VEC_LAST(reader->open),
                                            .line = line,
                                            .column = first->column,
                                            .is_function = outline_token_is(outline, at, "def")});
    if (scope->is_function && outline_token_is(outline, at + 2, "("))
        read_parameters(reader, scope, at + 2);
    return true;
}

static void read_string(struct reader *reader, uint32_t at)
{
    struct pyoutline *outline = reader->outline;
    if (outline->strings.len > 0 && VEC_LAST(outline->strings).span.end == at &&
        !outline->tokens.at[at].starts_line)
        VEC_LAST(outline->strings).span.end++;
    else
        VEC_PUSH(reader->arena, outline->strings,
                 (struct pystring){{at, at + 1}, VEC_LAST(reader->open), reader->assigned});
    struct pystring *string = &VEC_LAST(outline->strings);
    const struct pytoken *tokens = outline->tokens.at;
    const uint32_t first = string->span.first;
    string->is_whole = first >= 2 && outline_token_is(outline, first - 1, "=") &&
                       tokens[first - 2].text.ptr == string->assigned.ptr &&
                       (at + 1 == outline->tokens.len || tokens[at + 1].starts_line);
}

bool outline_read(struct pyoutline *outline, struct arena *arena, const char *name,
                  struct slice text, struct error *err)
{
    *outline = (struct pyoutline){0};
    if (!pytokens_read(arena, name, text, &outline->tokens, err))
        return false;
    struct reader reader = {outline, arena, name, .assigned = SLICE("")};
    open_scope(&reader, (struct pyscope){.name = SLICE(""), .line = 1});
    for (uint32_t at = 0; at < outline->tokens.len; at++) {
        if (outline->tokens.at[at].starts_line && !start_line(&reader, at, err))
            return false;
        if (outline->tokens.at[at].kind == PYTOKEN_STRING)
            read_string(&reader, at);
        else if (starts_call(outline, at))
            read_call(&reader, at);
    }
    return true;
}
