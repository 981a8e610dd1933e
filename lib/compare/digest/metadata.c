/* Node metadata in edits: as an edit of its own, and as a part of any other. */
#include "compare/digest/passes.h"

#include "compare/diff/wording.h"

enum { MOST_PHRASES = 4 };
/* These come three at a time, so they share one phrase. */
#define TRACING_KEYS "annotations _torchdynamo_disable*"

bool metadata_is_edit(const struct graph_changes *changes, const struct node_finding *finding)
{
    const struct step *step = finding->step;
    return step->other_metadata &&
           (changes->pair->reasons[step->element[EXPECTED]] == REASON_NONE ||
            finding->cause != NONE);
}

static metadata_changes changes_of(struct arena *arena, const struct graph_changes *changes,
                                   const struct step *step)
{
    const struct graph_pair *pair = changes->pair;
    return step->other_metadata
               ? metadata_changes_of(arena, pair->metadata, pair->flows, step->element)
               : (metadata_changes){0};
}

argument_changes metadata_as_arguments(const struct graph_changes *changes, const struct step *step)
{
    const metadata_changes changed = changes_of(changes->arena, changes, step);
    argument_changes arguments = {0};
    for (size_t i = 0; i < changed.len; i++) {
        const struct compared_entry *const *entry = changed.at[i].entry;
        struct buf name = {.arena = changes->arena};
        metadata_print_name(&name, changed_entry(&changed.at[i])->printed);
        struct argument_change argument = {buf_slice(&name)};
        for (int side = 0; side < SIDES; side++)
            argument.value[side] = entry[side] ? entry[side]->printed->value : SLICE("");
        VEC_PUSH(changes->arena, arguments, argument);
    }
    return arguments;
}

static void key_entry(const struct compared_entry *entry, struct buf *key)
{
    const uint64_t hash = entry ? entry->hash : 0;
    buf_add(key, BYTES_OF(hash));
}

/* Autograd numbers its nodes through the whole process. */
static bool is_sequence_number(const struct metadata_entry *entry)
{
    return entry->kind == METADATA_ADDITIONAL && slice_is(entry->key, "seq_nr");
}

/* A descriptor and a sequence number are each node's own, so no two layers share them. */
static bool repeats(const struct metadata_entry *entry)
{
    return entry->kind != METADATA_DESCRIPTOR && !is_sequence_number(entry);
}

/* How far a sequence number moved; 0 for any other change. */
static int64_t sequence_shift(const struct metadata_change *change)
{
    uint32_t number[SIDES];
    for (int side = 0; side < SIDES; side++)
        if (!change->entry[side] || !is_sequence_number(change->entry[side]->printed) ||
            !slice_to_u32(change->entry[side]->printed->value, &number[side]))
            return 0;
    return (int64_t)number[ACTUAL] - number[EXPECTED];
}

static void key_change(const struct metadata_change *change, struct buf *key)
{
    const struct compared_entry *older = change->entry[EXPECTED], *newer = change->entry[ACTUAL];
    const int64_t shift = sequence_shift(change);
    if (shift != 0) {
        buf_printf(key, "%+lld;", (long long)shift);
    } else if (!(older && newer) && (newer ? newer : older)->printed->kind == METADATA_DESCRIPTOR) {
        buf_byte(key, newer ? '>' : '<');
    } else {
        key_entry(older, key);
        key_entry(newer, key);
    }
}

void metadata_key_node(const struct graph_changes *changes, enum side side, uint32_t element,
                       struct buf *key)
{
    const struct graph_pair *pair = changes->pair;
    if (!pair->metadata || side == EXPECTED)
        return;
    const compared_entries *entries = metadata_entries(pair->metadata, &pair->flows[side], element);
    for (size_t i = 0; i < entries->len; i++)
        if (repeats(entries->at[i].printed))
            key_entry(&entries->at[i], key);
}

/* Edits of metadata alone are of one family if they change the same keys. In any other edit the
 * values go into the family too, so that its summary looks for no other reason for a difference. */
void metadata_key(const struct graph_changes *changes, const struct instance *instance,
                  struct instance_key *key)
{
    if (!changes || !changes->pair->metadata)
        return;
    struct buf *values = instance->kind == EDIT_METADATA ? &key->rest : &key->family;
    for (size_t i = 0; i < instance->changes.len; i++) {
        const struct step *step = finding_of_change(changes, instance->changes.at[i])->step;
        const size_t start = key->family.len;
        const metadata_changes changed = changes_of(&key->scratch, changes, step);
        for (size_t k = 0; k < changed.len; k++) {
            key_text(&key->family, changed_entry(&changed.at[k])->printed->key);
            key_change(&changed.at[k], values);
        }
        if (step->kind == STEP_INSERT)
            metadata_key_node(changes, ACTUAL, step->element[ACTUAL], &key->family);
        if (key->family.len > start)
            key_number(&key->family, (uint32_t)i);
    }
}

/* Adds phrases to a summary, each once. */
struct phraser {
    struct buf *out, phrase;
    size_t count;
};

static void put_phrase(struct phraser *phraser)
{
    const struct slice phrase = buf_slice(&phraser->phrase);
    if (phraser->count <= MOST_PHRASES &&
        slice_find_slice(buf_slice(phraser->out), phrase) == NOT_FOUND) {
        buf_text(phraser->out, phraser->out->len > 0 ? "; " : "");
        buf_add(phraser->out, ++phraser->count > MOST_PHRASES ? SLICE("more metadata") : phrase);
    }
    phraser->phrase.len = 0;
}

static void put_changes(struct phraser *phraser, const struct graph_changes *changes,
                        const struct step *step)
{
    const metadata_changes changed = changes_of(phraser->phrase.arena, changes, step);
    for (size_t i = 0; i < changed.len; i++) {
        const int64_t shift = sequence_shift(&changed.at[i]);
        struct difference entry = {DIFFERS_METADATA, .metadata = changed.at[i]};
        const struct compared_entry *older = changed.at[i].entry[EXPECTED],
                                    *newer = changed.at[i].entry[ACTUAL];
        if (shift != 0)
            buf_printf(&phraser->phrase, "seq_nr shifted by %+lld", (long long)shift);
        else if (!(older && newer) && metadata_records_tracing((newer ? newer : older)->printed))
            buf_printf(&phraser->phrase, TRACING_KEYS " %s", newer ? "added" : "removed");
        else
            differences_describe((difference_vec){&entry, 1}, AS_SUMMARY, &phraser->phrase);
        put_phrase(phraser);
    }
}

static void put_new_node(struct phraser *phraser, const struct graph_pair *pair, uint32_t element)
{
    const compared_entries *entries =
        metadata_entries(pair->metadata, &pair->flows[ACTUAL], element);
    for (size_t i = 0; i < entries->len; i++) {
        const struct metadata_entry *entry = entries->at[i].printed;
        if (!repeats(entry) || metadata_counter(entry).len > 0)
            continue;
        buf_text(&phraser->phrase, "with ");
        if (metadata_records_tracing(entry)) {
            buf_text(&phraser->phrase, TRACING_KEYS);
        } else {
            metadata_print_name(&phraser->phrase, entry);
            buf_text(&phraser->phrase, ": ");
            phrase_value(&phraser->phrase, entry->value);
        }
        put_phrase(phraser);
    }
}

void metadata_summary(const struct digest *digest, const struct edit *edit, struct buf *out)
{
    const struct instance *instance = &digest->instances.at[edit->first];
    const struct graph_changes *changes = digest->graphs[instance->section];
    if (!changes || !changes->pair->metadata ||
        (instance->kind == EDIT_METADATA && edit->series.len > 0))
        return;
    struct phraser phraser = {out, {.arena = out->arena}};
    for (size_t i = 0; i < instance->changes.len; i++)
        put_changes(&phraser, changes, finding_of_change(changes, instance->changes.at[i])->step);
    /* A block has the metadata of the layers that it is like. */
    for (size_t i = 0; i < instance->changes.len && instance->kind != EDIT_BLOCK; i++) {
        const struct step *step = finding_of_change(changes, instance->changes.at[i])->step;
        if (step->kind == STEP_INSERT)
            put_new_node(&phraser, changes->pair, step->element[ACTUAL]);
    }
}
