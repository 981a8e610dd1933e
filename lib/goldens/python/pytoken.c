#include "goldens/python/outline.h"

#include "base/syntax/scan.h"

enum { USUAL_BYTES_PER_TOKEN = 8 };

struct lexer {
    const char *name;
    struct slice rest;
    const char *line_start;
    uint32_t line;
    struct error *err;
};

struct quoting {
    struct slice quotes;
    bool raw, formatted;
};

size_t python_line_end(struct slice text)
{
    if (text.len == 0 || (text.ptr[0] != '\n' && text.ptr[0] != '\r'))
        return 0;
    return slice_starts(text, "\r\n") ? 2 : 1;
}

/* Consumes one byte, or one line end. */
static inline void step(struct lexer *lexer)
{
    const size_t line_end = python_line_end(lexer->rest);
    lexer->rest = slice_from(lexer->rest, line_end ? line_end : 1);
    if (line_end) {
        lexer->line++;
        lexer->line_start = lexer->rest.ptr;
    }
}

static bool is_inside_line(char c)
{
    return c != '\n' && c != '\r';
}

bool string_prefix_has(struct slice prefix, const char *letters)
{
    return prefix.len > 0 &&
           (strchr(letters, prefix.ptr[0]) || strchr(letters, prefix.ptr[prefix.len - 1]));
}

static bool is_prefix_letter(char c)
{
    const int lower = c | 0x20;
    return lower == 'r' || lower == 'b' || lower == 'u' || lower == 'f' || lower == 't';
}

/* Consumes the prefix and the opening quotes of a string, if one starts here. */
__attribute__((always_inline)) static inline bool open_string(struct lexer *lexer,
                                                              struct quoting *quoting)
{
    struct slice rest = lexer->rest, head = slice_upto(rest, 2);
    const struct slice prefix = slice_take(&head, is_prefix_letter);
    rest = slice_from(rest, prefix.len);
    if (rest.len == 0 || !is_quote(rest.ptr[0]))
        return false;
    const bool triple = slice_starts(rest, "'''") || slice_starts(rest, "\"\"\"");
    *quoting = (struct quoting){slice_upto(rest, triple ? 3 : 1), string_prefix_has(prefix, "rR"),
                                string_prefix_has(prefix, "fFtT")};
    lexer->rest = slice_from(rest, quoting->quotes.len);
    return true;
}

static bool skip_string(struct lexer *lexer, struct quoting quoting, unsigned depth);

/* field = "{" expression [ ":" { field | any } ] "}", after its "{". From Python 3.12 the
 * expression may hold comments, and strings in the quotes of the f-string itself. */
static bool skip_field(struct lexer *lexer, unsigned depth)
{
    const struct place start = place_at(lexer->name, lexer->line);
    if (depth > MAX_NESTING)
        return error_too_deep(lexer->err, start, "f-strings");
    bool in_spec = false;
    for (size_t brackets = 0; lexer->rest.len > 0;) {
        const char c = lexer->rest.ptr[0];
        struct quoting inner;
        if (!in_spec && open_string(lexer, &inner)) {
            if (!skip_string(lexer, inner, depth + 1))
                return false;
        } else if (!in_spec && (is_word(c) || c == '#')) {
            slice_take(&lexer->rest, c == '#' ? is_inside_line : is_word);
        } else {
            step(lexer);
            if (c == '}' && brackets == 0)
                return true;
            if (in_spec && c == '{' && !skip_field(lexer, depth + 1))
                return false;
            brackets += !in_spec && is_opening(c);
            brackets -= brackets > 0 && is_closing(c);
            in_spec |= c == ':' && brackets == 0;
        }
    }
    return error_set(lexer->err, start, "not valid Python: a field of an f-string is not closed");
}

static void skip_escape(struct lexer *lexer, struct quoting quoting)
{
    step(lexer);
    if (quoting.formatted && !quoting.raw && slice_eat(&lexer->rest, "N{"))
        return;
    if (!quoting.formatted || !slice_starts(lexer->rest, "{"))
        step(lexer);
}

/* After the opening quotes. */
static bool skip_string(struct lexer *lexer, struct quoting quoting, unsigned depth)
{
    const struct place start = place_at(lexer->name, lexer->line);
    for (;;) {
        slice_take_printable(&lexer->rest, "'\"\\{");
        if (lexer->rest.len == 0)
            break;
        const char c = lexer->rest.ptr[0];
        if (c == quoting.quotes.ptr[0] && slice_starts_slice(lexer->rest, quoting.quotes)) {
            lexer->rest = slice_from(lexer->rest, quoting.quotes.len);
            return true;
        }
        if (quoting.quotes.len == 1 && !is_inside_line(c))
            break;
        if (c == '\\') {
            skip_escape(lexer, quoting);
            continue;
        }
        step(lexer);
        if (c == '{' && quoting.formatted && !slice_eat(&lexer->rest, "{") &&
            !skip_field(lexer, depth + 1))
            return false;
    }
    return error_set(lexer->err, start, "not valid Python: a string is not closed");
}

/* Returns whether a logical line may have ended. */
static bool skip_blanks(struct lexer *lexer)
{
    bool line_ended = false;
    while ((lexer->rest = slice_trim_left(lexer->rest)).len > 0) {
        const char c = lexer->rest.ptr[0];
        if (c == '#') {
            slice_take(&lexer->rest, is_inside_line);
            continue;
        }
        if (c == '\\' && python_line_end(slice_from(lexer->rest, 1)))
            step(lexer);
        else if (!is_inside_line(c))
            line_ended = true;
        else if (c != '\f')
            break;
        step(lexer);
    }
    return line_ended;
}

static bool read_token(struct lexer *lexer, struct pytoken *token)
{
    const char *start = lexer->rest.ptr;
    *token = (struct pytoken){.kind = PYTOKEN_OTHER,
                              .line = lexer->line,
                              .column = (uint32_t)(start - lexer->line_start) + 1};
    struct quoting quoting;
    if (open_string(lexer, &quoting)) {
        token->kind = PYTOKEN_STRING;
        if (!skip_string(lexer, quoting, 0))
            return false;
    } else if (is_word(*start)) {
        token->kind = PYTOKEN_WORD;
        slice_take_word(&lexer->rest, false);
    } else if (!slice_eat(&lexer->rest, "==")) {
        if (is_opening(*start))
            token->kind = PYTOKEN_OPEN;
        else if (is_closing(*start))
            token->kind = PYTOKEN_CLOSE;
        slice_advance(&lexer->rest, 1);
    }
    token->text = slice_between(start, lexer->rest.ptr);
    return true;
}

bool pytokens_read(struct arena *arena, const char *name, struct slice text, pytoken_vec *tokens,
                   struct error *err)
{
    struct lexer lexer = {name, text, text.ptr, 1, err};
    index_vec open = {0};
    *tokens = (pytoken_vec){0};
    VEC_RESERVE(arena, *tokens, text.len / USUAL_BYTES_PER_TOKEN);
    for (;;) {
        const bool line_ended = skip_blanks(&lexer) || tokens->len == 0;
        if (lexer.rest.len == 0)
            break;
        struct pytoken token;
        if (!read_token(&lexer, &token))
            return false;
        token.starts_line = line_ended && open.len == 0;
        if (token.kind == PYTOKEN_CLOSE && open.len == 0)
            return error_set(err, place_at(name, token.line),
                             "not valid Python: '%c' closes no bracket", token.text.ptr[0]);
        if (token.kind == PYTOKEN_CLOSE)
            tokens->at[open.at[--open.len]].partner = (uint32_t)tokens->len;
        if (token.kind == PYTOKEN_OPEN)
            VEC_PUSH(arena, open, (uint32_t)tokens->len);
        if (open.len > MAX_NESTING)
            return error_too_deep(err, place_at(name, token.line), "brackets");
        VEC_PUSH(arena, *tokens, token);
    }
    return open.len == 0 || error_set(err, place_at(name, tokens->at[VEC_LAST(open)].line),
                                      "not valid Python: a bracket is not closed");
}
