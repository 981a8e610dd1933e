/* Finds the literal of a call that is running, from what the Python module knows of it. */
#include "goldens/batch/batch.h"

#include <jansson.h>
#include <zlib.h>

/* Lines are those of the source that Python compiled, in which other accepts may since have moved
 * the function. */
struct call {
    const char *source; /* a copy of the file, from before the process wrote to it */
    const char *scope;
    int scope_line; /* 0 for code that has no name to be found by, such as a lambda */
    int line;
    int end_line, end_column; /* of the closing parenthesis; 0 if Python does not tell */
    const char *callee, *keyword;
    int position; /* of the golden among the parameters; -1 if it has only a keyword */
    int method;   /* whether the first parameter is the object before the dot */
    struct slice golden;
    json_t *strings; /* the constants of the running code: {"LINE": [CRC-32, ...]} */
};

static int64_t compiled_line(const struct call *call, const struct site *site, uint32_t line)
{
    return (int64_t)line + (call->scope_line ? (int64_t)call->scope_line - site->owner->line : 0);
}

static bool is_named_twice_in_its_line(const struct pyfile *file, const struct site *site)
{
    const struct slice before = slice_between(file->text.ptr, site->callee.ptr);
    const size_t line_end = slice_find_last(before, "\n");
    struct slice after = slice_between(slice_end(site->callee), slice_end(file->text)),
                 rest = after;
    slice_next_line(&after, &rest);
    return slice_find_slice(slice_from(before, line_end == NOT_FOUND ? 0 : line_end),
                            site->callee) != NOT_FOUND ||
           slice_find_slice(rest, site->callee) != NOT_FOUND;
}

static bool stands_at(const struct call *call, const struct pyfile *file, const struct site *site)
{
    const struct pytoken *close = &file->outline.tokens.at[site->call->close];
    if (call->end_line)
        return compiled_line(call, site, close->line) == call->end_line &&
               close->column == (uint32_t)call->end_column;
    return (compiled_line(call, site, site->line) == call->line ||
            compiled_line(call, site, site->first_line) == call->line) &&
           slice_is(site->callee, call->callee) && !is_named_twice_in_its_line(file, site);
}

static bool is_passed_as_golden(const struct call *call, const struct site *site)
{
    if (site->keyword.len > 0)
        return slice_is(site->keyword, call->keyword);
    return site->position != NONE &&
           (int64_t)site->position + (call->method && site->call->dotted) == call->position;
}

static bool was_rewritten(const struct call *call, const struct site *site, int64_t line)
{
    char key[24];
    snprintf(key, sizeof key, "%lld", (long long)line);
    const json_t *sums = json_object_get(call->strings, key);
    const json_int_t sum = (json_int_t)crc32_z(0, (const Bytef *)site->value.ptr, site->value.len);
    for (size_t i = 0; i < json_array_size(sums); i++)
        if (json_integer_value(json_array_get(sums, i)) == sum)
            return false;
    /* Code that can never run has no constants. */
    return sums != NULL;
}

/* Whether another accept may have pushed `found` to where the running call was: by rewriting a
 * literal above it in its function, or by moving code that its name does not single out. */
static bool may_have_moved(const struct call *call, const struct pyfile *file,
                           const struct site *found)
{
    const struct pytoken *tokens = file->outline.tokens.at;
    const uint32_t shape = outline_shape(&file->outline, found->call);
    VEC_EACH (const struct site, site, file->sites) {
        if (call->scope_line && !site->problem && site->start.line >= found->owner->line &&
            site->source.ptr < found->source.ptr &&
            was_rewritten(call, site, compiled_line(call, found, site->start.line)))
            return true;
        if (site->call != found->call && slice_equal(site->owner->path, found->owner->path) &&
            (!call->scope_line || site->owner->line != found->owner->line) &&
            tokens[site->call->name].column == tokens[found->call->name].column &&
            outline_shape(&file->outline, site->call) == shape)
            return true;
    }
    return false;
}

static bool locate(const struct call *call, const struct pyfile *file, const struct site **found,
                   struct error *err)
{
    size_t count = 0;
    VEC_EACH (const struct site, site, file->sites)
        if (slice_is(site->owner->path, call->scope) && is_passed_as_golden(call, site) &&
            stands_at(call, file, site)) {
            *found = site;
            count++;
        }
    const struct place place = place_at(file->name, (uint32_t)call->line);
    if (count == 1 && (*found)->problem)
        return site_refuse(*found, file->name, err);
    if (count == 0 || (count == 1 && !slice_equal((*found)->value, call->golden)))
        return error_set(err, place,
                         "not accepted: the golden is not a plain literal of this call, or the "
                         "file has changed since it was imported");
    return (count == 1 && !may_have_moved(call, file, *found)) ||
           error_set(err, place,
                     "not accepted: another call could be taken for this one; run the test again, "
                     "or accept with graphdiff --from-log");
}

static bool read_call(struct call *call, json_t *root, json_error_t *problem)
{
    return root &&
           json_unpack_ex(root, problem, 0, "{ss ss si si si si ss ss si sb ss% so}", "source",
                          &call->source, "scope", &call->scope, "scope_line", &call->scope_line,
                          "line", &call->line, "end_line", &call->end_line, "end_column",
                          &call->end_column, "callee", &call->callee, "keyword", &call->keyword,
                          "position", &call->position, "method", &call->method, "golden",
                          &call->golden.ptr, &call->golden.len, "strings", &call->strings) == 0;
}

bool batch_add_call(struct batch *batch, const char *description, const char *path,
                    const char *actual, struct error *err)
{
    json_error_t problem;
    json_t *root = json_load_file(description, JSON_ALLOW_NUL, &problem);
    struct call call = {0};
    const struct pyfile *file = NULL;
    const struct site *site = NULL;
    const bool found =
        read_call(&call, root, &problem)
            ? batch_read_python(batch, call.source, path, &file, err) &&
                  locate(&call, file, &site, err)
            : error_set(
                  err,
                  place_at(description, !root && problem.line > 0 ? (uint32_t)problem.line : 0),
                  "not the description of a call: %s", problem.text);
    json_decref(root);
    if (!found)
        return false;
    batch->title = path;
    batch_add(batch, golden_inline(path, file, site, &batch->options))->texts[ACTUAL].name = actual;
    return true;
}
