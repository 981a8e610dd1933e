#include "golden/loose.h"

#include "base/intern.h"
#include "item/doc.h"
#include "python/pytoken.h"

struct scope {
    struct slice name;
    uint32_t column;
    bool is_function;
};

struct finder {
    struct arena *arena, scratch;
    const struct pyfile *file;
    pytoken_vec tokens;
    VEC(struct scope) scopes; /* the first is the module */
    struct intern checked;    /* "name" and "scope name", for the names in computed goldens */
    struct slice assigned;    /* by this statement; may be empty */
};

bool site_holds_item(const struct site *site)
{
    struct slice text = site->value;
    if (site->problem) {
        text = slice_from(site->source, site->style.prefix.len + (site->style.triple ? 3 : 1));
        slice_eat(&text, "\\");
    }
    const struct source source = {"", text, text, .first_line = 1};
    struct doc doc = {0};
    struct error ignored;
    /* What is too large or too deep to read is compared, and so reported. */
    const bool holds = slice_contains(text, "\n") && slice_find_byte(text, '\0') == NOT_FOUND &&
                       (!doc_read(&doc, &source, &ignored) || doc_has_items(&doc));
    doc_free(&doc);
    return holds;
}

static struct slice name_in(struct finder *finder, struct slice scope, struct slice name)
{
    return arena_printf(&finder->scratch, "%.*s %.*s", SLICE_ARGS(scope), SLICE_ARGS(name));
}

static void gather_checked_names(struct finder *finder)
{
    for (size_t i = 0; i < finder->file->sites.len; i++) {
        const struct site *site = &finder->file->sites.at[i];
        if (!site->known || !site->problem || site->style.quote)
            continue;
        for (struct slice rest = site->source; rest.len > 0; rest = slice_from(rest, 1)) {
            const struct slice word = slice_take(&rest, is_word);
            if (word.len == 0)
                continue;
            intern_borrow(&finder->checked, word);
            intern_borrow(&finder->checked, name_in(finder, site->scope, word));
        }
    }
}

static void start_statement(struct finder *finder, size_t at)
{
    const struct pytoken *tokens = finder->tokens.at;
    const uint32_t column = tokens[at].column;
    while (finder->scopes.len > 1 && VEC_LAST(finder->scopes).column >= column)
        finder->scopes.len--;
    finder->assigned = SLICE("");
    at += slice_is(tokens[at].text, "async");
    if (at + 2 >= finder->tokens.len)
        return;
    if (slice_among(tokens[at].text, "def class")) {
        const struct slice outer = slice_upto(VEC_LAST(finder->scopes).name, 1024);
        const struct scope scope = {arena_printf(finder->arena, "%.*s%s%.*s", SLICE_ARGS(outer),
                                                 outer.len ? "." : "",
                                                 SLICE_ARGS(tokens[at + 1].text)),
                                    column, slice_is(tokens[at].text, "def")};
        VEC_PUSH(&finder->scratch, finder->scopes, scope);
    } else if (slice_among(tokens[at + 1].text, "= : +")) {
        finder->assigned = tokens[at].text;
    }
}

static bool is_checked(struct finder *finder)
{
    const struct scope *scope = &VEC_LAST(finder->scopes);
    const struct slice key =
        scope->is_function ? name_in(finder, scope->name, finder->assigned) : finder->assigned;
    return intern_find(&finder->checked, key) != NONE;
}

/* Reads adjacent strings, and leaves `at` on the last. */
static struct site read_strings(struct finder *finder, size_t *at)
{
    const struct pytoken *tokens = finder->tokens.at, *first = &tokens[*at];
    struct site site = {.callee = finder->assigned,
                        .scope = VEC_LAST(finder->scopes).name,
                        .line = first->line,
                        .first_line = first->line,
                        .start = {finder->file->name, first->line, first->column},
                        .style = literal_style_of(first->text),
                        .known = true};
    struct buf value = {.arena = finder->arena};
    for (;; ++*at) {
        site.problem = site.problem ? site.problem : literal_decode(tokens[*at].text, &value);
        if (*at + 1 == finder->tokens.len || tokens[*at + 1].kind != PYTOKEN_STRING ||
            tokens[*at + 1].starts_line)
            break;
    }
    site.source = slice_between(first->text.ptr, slice_end(tokens[*at].text));
    site.value = buf_slice(&value);
    return site;
}

static int by_start(const void *a, const void *b)
{
    const char *x = ((const struct slice *)a)->ptr, *y = ((const struct slice *)b)->ptr;
    return (x > y) - (x < y);
}

void loose_goldens(struct arena *arena, const struct pyfile *file, site_vec *sites)
{
    struct finder finder = {.arena = arena, .file = file};
    finder.checked.arena = &finder.scratch;
    struct error ignored;
    pytokens_read(&finder.scratch, file->name, file->text, &finder.tokens, &ignored);
    VEC_PUSH(&finder.scratch, finder.scopes, (struct scope){SLICE("")});
    gather_checked_names(&finder);
    struct slice *taken = ARENA_NEW(&finder.scratch, struct slice, file->sites.len);
    for (size_t i = 0; i < file->sites.len; i++)
        taken[i] = file->sites.at[i].source;
    sort_array(taken, file->sites.len, sizeof *taken, by_start);

    for (size_t at = 0, next = 0; at < finder.tokens.len; at++) {
        const struct pytoken *token = &finder.tokens.at[at];
        if (token->starts_line)
            start_statement(&finder, at);
        while (next < file->sites.len && slice_end(taken[next]) <= token->text.ptr)
            next++;
        if (token->kind != PYTOKEN_STRING ||
            (next < file->sites.len && taken[next].ptr <= token->text.ptr))
            continue;
        const struct site site = read_strings(&finder, &at);
        if (is_checked(&finder) || site_holds_item(&site))
            VEC_PUSH(arena, *sites, site);
    }
    arena_free(&finder.scratch);
}
