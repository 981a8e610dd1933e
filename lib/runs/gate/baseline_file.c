#include "runs/gate/baseline.h"

#include "base/core/replace.h"
#include "base/input/config.h"
#include "base/input/source.h"
#include "read/item/address.h"

#include <sys/stat.h>
#include <unistd.h>
#include <yaml.h>

static const struct layout {
    const char *name, *keys;
} layouts[] = {
    [KNOWN_CAUSE] = {"causes", "function source changed"},
    [KNOWN_BREAK] = {"graph_breaks", "file code"},
    [KNOWN_FAILURE] = {"failures", "function error"},
    [KNOWN_CUDA_GRAPH] = {"cuda_graphs", "file code cause"},
};
_Static_assert(COUNT_OF(layouts) == KNOWN_KINDS, "a list for each kind");

static bool next_key(struct slice *keys, struct slice *key)
{
    *keys = slice_trim_left(*keys);
    return (*key = slice_take(keys, is_not_blank)).len > 0;
}

static bool read_known(struct arena *arena, const struct config *node, const struct layout *layout,
                       struct known *known, struct error *err)
{
    if (!config_check_keys(node, layout->keys, err))
        return false;
    struct slice *field = known->fields;
    for (struct slice keys = slice_of(layout->keys), key; next_key(&keys, &key); field++) {
        const char *text = "";
        if (!config_text(config_get(node, arena_copy(arena, key).ptr), &text, err))
            return false;
        *field = slice_of(text);
    }
    return true;
}

static bool read_tree(struct arena *arena, const struct config *root, struct baseline *baseline,
                      struct error *err)
{
    const struct config *count = NULL;
    *baseline = (struct baseline){0};
    if (!config_check_keys(root, "version recompiles causes graph_breaks failures cuda_graphs",
                           err) ||
        !config_require(root, "recompiles", &count, err) ||
        !config_number(count, &baseline->recompiles, err))
        return false;
    for (enum known_kind kind = 0; kind < KNOWN_KINDS; kind++) {
        const struct config *list = config_get(root, layouts[kind].name);
        for (size_t i = 0; i < config_count(list); i++) {
            VEC_PUSH(arena, baseline->lists[kind], (struct known){0});
            if (!read_known(arena, config_at(list, i), &layouts[kind],
                            &VEC_LAST(baseline->lists[kind]), err))
                return false;
        }
    }
    baseline->omits_cuda_graphs = !config_get(root, layouts[KNOWN_CUDA_GRAPH].name);
    baseline_sort(baseline);
    return true;
}

bool baseline_read(struct arena *arena, const char *path, struct baseline *baseline,
                   struct error *err)
{
    const struct config *root = NULL;
    if (access(path, F_OK) != 0)
        return error_set(err, place_at(path, 0), "there is no such baseline; --accept creates it");
    return config_read(arena, path, &root, err) && read_tree(arena, root, baseline, err);
}

static bool baseline_parse(struct arena *arena, const char *name, struct slice text,
                           struct baseline *baseline, struct error *err)
{
    const struct config *root = NULL;
    return config_parse(arena, name, text, &root, err) && read_tree(arena, root, baseline, err);
}

static int append(void *out, unsigned char *bytes, size_t len)
{
    buf_add(out, (struct slice){(const char *)bytes, len});
    return 1;
}

static int add_scalar(yaml_document_t *document, struct slice text, yaml_scalar_style_t style)
{
    return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)(text.len ? text.ptr : ""),
                                    (int)text.len, style);
}

static void add_pair(yaml_document_t *document, int map, struct slice key, int value)
{
    const int name = add_scalar(document, key, YAML_PLAIN_SCALAR_STYLE);
    if (!name || !value || !yaml_document_append_mapping_pair(document, map, name, value))
        out_of_memory();
}

/* Values are quoted, or a variable called `null` or `no` would read back as something else. */
static int add_list(yaml_document_t *document, const struct layout *layout, const known_vec *list)
{
    const int sequence = yaml_document_add_sequence(document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
    for (size_t i = 0; i < list->len; i++) {
        const int map = yaml_document_add_mapping(document, NULL, YAML_FLOW_MAPPING_STYLE);
        if (!sequence || !map || !yaml_document_append_sequence_item(document, sequence, map))
            out_of_memory();
        const struct slice *field = list->at[i].fields;
        for (struct slice keys = slice_of(layout->keys), key; next_key(&keys, &key); field++)
            if (field->len > 0)
                add_pair(document, map, key,
                         add_scalar(document, *field, YAML_DOUBLE_QUOTED_SCALAR_STYLE));
    }
    return sequence;
}

static struct slice baseline_print(struct arena *arena, const struct baseline *baseline)
{
    struct buf out = {.arena = arena};
    yaml_document_t document;
    yaml_emitter_t emitter;
    if (!yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1) ||
        !yaml_emitter_initialize(&emitter))
        out_of_memory();
    const int root = yaml_document_add_mapping(&document, NULL, YAML_BLOCK_MAPPING_STYLE);
    const struct slice count = arena_printf(arena, "%u", baseline->recompiles);
    add_pair(&document, root, SLICE("version"),
             add_scalar(&document, SLICE("1"), YAML_PLAIN_SCALAR_STYLE));
    add_pair(&document, root, SLICE("recompiles"),
             add_scalar(&document, count, YAML_PLAIN_SCALAR_STYLE));
    for (enum known_kind kind = 0; kind < KNOWN_KINDS; kind++)
        add_pair(&document, root, slice_of(layouts[kind].name),
                 add_list(&document, &layouts[kind], &baseline->lists[kind]));
    yaml_emitter_set_output(&emitter, append, &out);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    yaml_emitter_dump(&emitter, &document);
    yaml_emitter_delete(&emitter);
    return buf_slice(&out);
}

static bool says_the_same(const struct baseline *a, const struct baseline *b)
{
    return a->omits_cuda_graphs == b->omits_cuda_graphs && baseline_is_within(a, b) &&
           baseline_is_within(b, a);
}

static bool is_blank_text(struct slice text)
{
    for (struct slice line; slice_next_line(&text, &line);)
        if (slice_trim(line).len > 0 && !slice_is(line, "\r"))
            return false;
    return true;
}

static bool may_replace(const struct source *before, struct place place,
                        const struct baseline *stored, const struct baseline *baseline,
                        struct error *err)
{
    const char *why = baseline_unrecorded_loss(stored, baseline);
    if (why)
        return error_set(err, place, "not accepted, as it would lose what it holds: %s", why);
    return !before->compressed ||
           error_set(err, place, "not accepted: a gzip file is not rewritten");
}

/* `before` is NULL for a file that does not exist. */
static bool write_over(struct replacement *file, const struct source *before,
                       const struct baseline *baseline, bool *written, struct error *err)
{
    const struct place place = place_at(file->name, 0);
    struct baseline stored, kept = *baseline, again;
    struct slice text = baseline_print(&file->arena, baseline);
    if (before && !is_blank_text(before->text)) {
        struct error why;
        if (!baseline_parse(&file->arena, file->name, before->text, &stored, &why))
            return error_set(err, place, "not accepted over what is no baseline (%s)", why.text);
        if (says_the_same(&stored, baseline))
            return true;
        if (!may_replace(before, place, &stored, baseline, err))
            return false;
        kept = baseline_keep_details(&file->arena, &stored, baseline);
        text = baseline_print(&file->arena, &kept);
        if (!comments_carry(&file->arena, before->text, &text))
            return error_set(err, place,
                             "not accepted: its comments cannot be told from its values; put each "
                             "value in double quotes");
    }
    if (!baseline_parse(&file->arena, file->name, text, &again, err) ||
        !says_the_same(&again, &kept))
        return error_set(err, place, "not accepted: the new baseline would not read back");
    return *written = replace_commit(file, before ? &before->bytes : NULL, text, err);
}

bool baseline_write(const char *path, const struct baseline *baseline, bool *written,
                    struct error *err)
{
    struct replacement file;
    struct source before = {0};
    *written = false;
    if (address_names_item(path))
        return error_set(err, place_at(path, 0), "not accepted: this names an item of a log");
    bool done = replace_begin(&file, path, err);
    /* Reading a pipe would wait for ever. The write refuses it. */
    struct stat status;
    const bool exists = done && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    done = done && (!exists || source_open(&before, path, err)) &&
           write_over(&file, exists ? &before : NULL, baseline, written, err);
    source_close(&before);
    replace_end(&file);
    return done;
}
