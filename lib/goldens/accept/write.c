/* Stores an actual text in a file of its own, or in a literal of a test file. */
#include "goldens/accept/internal.h"

#include "base/core/replace.h"

#include <errno.h>
#include <sys/stat.h>

/* Whether the golden would pass if it held `bytes`. */
static bool would_pass(const struct golden *golden, enum text_state state, struct slice bytes,
                       struct error *err)
{
    struct golden next = *golden;
    next.texts[EXPECTED].state = state;
    next.texts[EXPECTED].bytes = bytes;
    /* Encoding and line ends stay the golden's, which --exact would count. */
    next.options.exact = false;
    next.options.rules = golden->options.exact ? NULL : golden->options.rules;
    struct opened opened;
    const bool passes =
        golden_open(&next, &opened, err) &&
        (diff_is_equal(&opened.comparison.diff) ||
         error_set(err, place_of(golden), "not accepted, since %s would still fail against it%s",
                   golden->texts[ACTUAL].name,
                   golden->options.rules ? ": it breaks an assertion of the rules" : ""));
    opened_close(&opened);
    return passes;
}

/* The one that most lines end in, or NULL for a text of one line. */
static const char *usual_line_end(struct slice text)
{
    size_t lines = 0, with_return = 0;
    for (size_t at = 0; (at = slice_find_byte(text, '\n')) != NOT_FOUND; lines++) {
        with_return += at > 0 && text.ptr[at - 1] == '\r';
        text = slice_from(text, at + 1);
    }
    if (lines == 0)
        return NULL;
    return 2 * with_return > lines ? "\r\n" : "\n";
}

static struct slice with_line_ends(struct arena *arena, struct slice text, const char *line_end)
{
    struct buf out = {.arena = arena};
    for (struct slice line; line_end && slice_cut(text, "\n", &line, &text);) {
        /* A return that belongs to the line would turn into a part of its end. */
        if (!slice_ends(line, "\r\r"))
            slice_eat_suffix(&line, "\r");
        buf_add(&out, line);
        buf_text(&out, slice_ends(line, "\r") ? "\n" : line_end);
    }
    buf_add(&out, text);
    return buf_slice(&out);
}

static bool new_bytes(const struct golden *golden, const struct source sources[SIDES], bool force,
                      struct buf *out, struct error *err)
{
    const struct source *older = &sources[EXPECTED], *actual = &sources[ACTUAL];
    if (older->compressed)
        return error_set(err, place_of(golden), "not accepted: a gzip file is not rewritten");
    if (golden->texts[EXPECTED].log)
        return error_set(err, place_of(golden), "not accepted: an item of a log is not rewritten");
    const bool as_it_is = golden->options.exact && (force || golden->verdict == VERDICT_MISSING);
    const struct source *model = as_it_is ? actual : older;
    const struct slice text =
        with_line_ends(out->arena, actual->text, as_it_is ? NULL : usual_line_end(older->text));
    return source_encode(out, text, model->encoding) ||
           error_set(err, place_of(golden), "not accepted: UTF-16 cannot hold the bytes of %s",
                     actual->name);
}

static bool make_folders(struct arena *arena, const char *path, struct error *err)
{
    char *folder = (char *)arena_copy(arena, slice_of(path)).ptr;
    for (char *slash = folder; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            return error_from_errno(err, folder, "create the folder");
    }
    return true;
}

static bool store(struct golden *golden, struct arena *arena, struct slice bytes, struct error *err)
{
    const struct slice *before = &golden->texts[EXPECTED].bytes;
    const char *path = golden->own_path ? golden->own_path : golden->path;
    if (golden->verdict != VERDICT_MISSING && slice_equal(bytes, *before)) {
        golden->outcome = OUTCOME_KEPT;
        golden->reason = "only its line ends or encoding differ, and those are kept; --force "
                         "takes the actual's";
        return true;
    }
    const bool creates = golden->own_path || golden->verdict == VERDICT_MISSING;
    if ((creates && !make_folders(arena, path, err)) ||
        !replace_file(path, creates ? NULL : before, bytes, err))
        return false;
    golden->outcome = OUTCOME_WRITTEN;
    golden->reason = NULL;
    return true;
}

bool write_golden_file(struct golden *golden, bool force, struct error *err)
{
    struct arena arena = {0};
    struct source sources[SIDES] = {{.name = golden->path}};
    struct buf bytes = {.arena = &arena};
    const bool written = (golden->verdict == VERDICT_MISSING ||
                          golden_source(golden, EXPECTED, &sources[EXPECTED], err)) &&
                         selected_actual(golden, &sources[ACTUAL], err) &&
                         new_bytes(golden, sources, force, &bytes, err) &&
                         would_pass(golden, TEXT_STORED, buf_slice(&bytes), err) &&
                         store(golden, &arena, buf_slice(&bytes), err);
    for (int side = 0; side < SIDES; side++)
        source_close(&sources[side]);
    arena_free(&arena);
    return written;
}

bool literal_can_take(const struct golden *golden, struct error *err)
{
    struct source actual;
    struct buf spelled = {.arena = &actual.arena};
    const bool can =
        selected_actual(golden, &actual, err) &&
        (literal_spell(&spelled, actual.text, golden->site->style, "\n", false) ||
         error_set(err, place_of(golden), "not accepted: %s is not UTF-8, so no string holds it",
                   actual.name)) &&
        would_pass(golden, TEXT_DECODED, actual.text, err);
    source_close(&actual);
    return can;
}

struct splice {
    const struct site *site; /* in the file as it is now */
    struct slice value;
};

static bool is_sibling(const struct site *a, const struct site *b)
{
    return slice_equal(a->owner->path, b->owner->path) && slice_equal(a->callee, b->callee);
}

/* Other accepts move lines, but keep a site's siblings, its rank among them, and its call's shape.
 * NULL if a splice has changed any of those. */
static const struct site *find_again(const struct golden *golden, const struct pyfile *now)
{
    const struct site *found = NULL;
    size_t rank = 0, before = 0, after = 0;
    VEC_EACH (const struct site, site, golden->file->sites) {
        rank = site == golden->site ? before : rank;
        before += is_sibling(site, golden->site);
    }
    for (size_t i = 0; i < now->sites.len; i++)
        if (is_sibling(&now->sites.at[i], golden->site) && after++ == rank)
            found = &now->sites.at[i];
    if (!found || before != after)
        return NULL;
    const uint32_t shape = outline_shape(&golden->file->outline, golden->site->call);
    return outline_shape(&now->outline, found->call) == shape ? found : NULL;
}

static bool plan_edit(const struct golden *golden, const struct pyfile *now, bool unchanged,
                      struct arena *arena, struct splice *splice, struct error *err)
{
    struct source actual;
    const bool read = selected_actual(golden, &actual, err);
    splice->value = arena_copy(arena, actual.text);
    source_close(&actual);
    splice->site = unchanged ? now->sites.at + (golden->site - golden->file->sites.at)
                             : find_again(golden, now);
    if (splice->site && !splice->site->problem &&
        (slice_equal(splice->site->value, golden->site->value) ||
         slice_equal(splice->site->value, splice->value)))
        return read;
    error_set(err, place_of(golden), "the golden changed since it was read; nothing was written");
    return false;
}

static int by_position(const void *a, const void *b)
{
    return sites_by_position(&((const struct splice *)a)->site, &((const struct splice *)b)->site);
}

static void apply_splices(const struct pyfile *file, const struct splice *splices, size_t count,
                          struct buf *out)
{
    const char *line_end = usual_line_end(file->text), *done = file->text.ptr;
    for (size_t i = 0; i < count; i++) {
        const struct site *site = splices[i].site;
        buf_add(out, slice_between(done, site->source.ptr));
        literal_spell(out, splices[i].value, site->style, line_end ? line_end : "\n",
                      file->ascii_only);
        done = slice_end(site->source);
    }
    buf_add(out, slice_between(done, slice_end(file->text)));
}

static bool reads_back(const struct pyfile *older, const struct splice *splices, size_t count,
                       struct slice bytes, struct error *err)
{
    struct source source;
    struct pyfile newer = {0};
    bool same = source_from_bytes(&source, older->name, bytes, err) &&
                pyfile_read(&newer, &source.arena, &source, err) &&
                newer.sites.len == older->sites.len;
    for (size_t i = 0; same && i < count; i++) {
        const struct site *site = &newer.sites.at[splices[i].site - older->sites.at];
        same = !site->problem && slice_equal(site->value, splices[i].value);
    }
    source_close(&source);
    return same || error_set(err, place_at(older->name, 0),
                             "the new text would not read back as it was given; not written");
}

static bool edit_literals(struct golden *const *goldens, size_t count, struct source *source,
                          struct buf *bytes, struct error *err)
{
    struct pyfile now;
    if (source->compressed)
        return error_set(err, place_at(source->name, 0), "a gzip file is not rewritten");
    if (!pyfile_read(&now, bytes->arena, source, err))
        return false;
    const bool unchanged = slice_equal(now.text, goldens[0]->file->text);
    struct splice *splices = ARENA_NEW(bytes->arena, struct splice, count);
    for (size_t i = 0; i < count; i++)
        if (!plan_edit(goldens[i], &now, unchanged, bytes->arena, &splices[i], err))
            return false;
    sort_array(splices, count, sizeof *splices, by_position);
    for (size_t i = 1; i < count; i++)
        if (splices[i].site == splices[i - 1].site)
            return error_set(err, splices[i].site->start,
                             "two actuals for one golden; not written");
    struct buf text = {.arena = bytes->arena};
    apply_splices(&now, splices, count, &text);
    return (source_encode(bytes, buf_slice(&text), source->encoding) ||
            error_set(err, place_at(source->name, 0), "cannot write: its UTF-16 is damaged")) &&
           reads_back(&now, splices, count, buf_slice(bytes), err);
}

bool write_literals(struct golden *const *goldens, size_t count, struct error *err)
{
    struct replacement file;
    struct source source = {0};
    struct buf bytes = {.arena = &file.arena};
    const bool written = replace_begin(&file, goldens[0]->path, err) &&
                         source_open(&source, goldens[0]->path, err) &&
                         edit_literals(goldens, count, &source, &bytes, err) &&
                         replace_commit(&file, &source.bytes, buf_slice(&bytes), err);
    source_close(&source);
    replace_end(&file);
    return written;
}
