/* The questions that pyfile.h answers about a file that has been read. */
#include "goldens/python/pyfile.h"
#include "read/item/doc.h"

size_t pyfile_first_from(const struct pyfile *file, uint32_t line)
{
    size_t low = 0;
    BISECT(low, file->sites.len, file->sites.at[low].line < line);
    return low;
}

pycall_vec pyfile_calls_at(const struct pyfile *file, uint32_t line)
{
    size_t low = 0;
    BISECT(low, file->outline.calls.len, file->outline.calls.at[low].line < line);
    size_t high = low;
    while (high < file->outline.calls.len && file->outline.calls.at[high].first_line <= line)
        high++;
    return low == high ? (pycall_vec){0} : (pycall_vec){file->outline.calls.at + low, high - low};
}

bool keyword_names_golden(struct slice keyword)
{
    return slice_starts(keyword, "expect") || slice_starts(keyword, "golden");
}

static bool mentions_golden(struct slice source)
{
    static const char *const words[] = {"expect", "EXPECT", "golden", "GOLDEN", "want", "WANT"};
    return CONTAINS_ANY(source, words);
}

/* The golden may be in a variable, and the string an input or a message. */
static bool may_be_in_variable(const struct site *site)
{
    for (size_t i = 0; i < site->call->count; i++) {
        const struct pyargument *argument = &site->call->arguments[i];
        if (argument->keyword.len == 0 && argument->source.ptr != site->source.ptr &&
            mentions_golden(argument->source))
            return true;
    }
    return site->position != 1 && (site->value.len > 0 || !site->style.triple);
}

bool pyfile_is_ambiguous_at(const struct pyfile *file, const struct site *site)
{
    if (site->known || site->passed || keyword_names_golden(site->keyword))
        return false;
    VEC_EACH (const struct site, other, file->sites)
        if (other != site && other->call == site->call &&
            (other->keyword.len > 0 || site_may_be_golden(other)))
            return true;
    return !site->well_placed ||
           (!site->wrapped && !site_holds_item(site) && may_be_in_variable(site));
}

/* How surely a site is the golden, among the sites of its line. */
static unsigned certainty(const struct site *site)
{
    if (site->known || site->passed)
        return 8;
    return 4U * site->wrapped + 2U * keyword_names_golden(site->keyword) + site->style.triple;
}

static bool no_call_at(const struct pyfile *file, uint32_t line, struct error *err)
{
    uint32_t nearest = 0, least = UINT32_MAX;
    VEC_EACH (const struct site, site, file->sites) {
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
    if (site->ruled_out)
        return false;
    if (site->known || site->passed || (site->wrapped && site->is_last))
        return true;
    if ((site->call->nested && !site->wrapped) ||
        slice_among(site->callee, "assert_expected assertExpected cleandoc dedent print"))
        return false;
    return site->style.triple || keyword_names_golden(site->keyword) ||
           (site->is_last && site->value.len == 0) || slice_contains(site->value, "\n");
}

bool pyfile_find(const struct pyfile *file, uint32_t line, uint32_t column,
                 const struct site **found, struct error *err)
{
    const struct site *best = NULL;
    bool tied = false;
    VEC_EACH (const struct site, site, file->sites) {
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
    if (tied || (best->crowded && !column))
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

int sites_by_position(const void *a, const void *b)
{
    const char *x = (*(const struct site *const *)a)->source.ptr;
    const char *y = (*(const struct site *const *)b)->source.ptr;
    return ORDER(x, y);
}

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
    const bool holds = slice_contains(text, "\n") && !slice_has_byte(text, '\0') &&
                       (!doc_read(&doc, &source, &ignored) || doc_has_items(&doc));
    doc_free(&doc);
    return holds;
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
