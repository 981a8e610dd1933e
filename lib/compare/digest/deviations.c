/* Finds the instances that are wired otherwise than most of those with the same key. Each instance
 * votes with its connections, and one that is outvoted becomes an edit of its own. */
#include "compare/digest/passes.h"

#include "compare/digest/connections.h"

enum { MOST_SHOWN = 3, FEWEST_FOR_HINT = 3 };

/* The instances with one key are a cohort. It holds a poll for each connection, and an instance's
 * ballot says which value, or choice, the connection has there. */
struct ballot {
    enum connection_kind kind;
    uint32_t poll, choice;
};

/* How the instances of one cohort make one connection. */
struct poll {
    uint32_t votes;
    uint32_t winner; /* the choice that first had the most votes */
};

struct election {
    struct arena arena;
    struct intern poll_ids, choice_ids;
    VEC(struct poll) polls;
    index_vec votes;            /* by choice */
    VEC(struct ballot) ballots; /* by instance, then by connection */
};

struct choice {
    uint32_t poll, value;
};

struct question {
    uint32_t cohort;
    struct connection_id id;
};

static void vote(struct election *election, uint32_t cohort, const struct connection *connection)
{
    const struct question question = {cohort, connection->id};
    const struct choice choice = {intern_copy(&election->poll_ids, BYTES_OF(question)),
                                  connection->value};
    const struct ballot ballot = {connection->id.kind, choice.poll,
                                  intern_copy(&election->choice_ids, BYTES_OF(choice))};
    if (ballot.poll == election->polls.len)
        VEC_PUSH(&election->arena, election->polls, (struct poll){0, ballot.choice});
    if (ballot.choice == election->votes.len)
        VEC_PUSH(&election->arena, election->votes, 0);
    struct poll *poll = &election->polls.at[ballot.poll];
    poll->votes++;
    if (++election->votes.at[ballot.choice] > election->votes.at[poll->winner])
        poll->winner = ballot.choice;
    VEC_PUSH(&election->arena, election->ballots, ballot);
}

static bool deviates(const struct election *election, const struct ballot *ballot, uint32_t members)
{
    const struct poll *poll = &election->polls.at[ballot->poll];
    const bool lost = ballot->choice != poll->winner;
    if (ballot->kind == CONNECTION_STRAY_USER || ballot->kind == CONNECTION_UNLIKE)
        return lost || poll->votes < members;
    if (ballot->kind == CONNECTION_BYPASS)
        return poll->votes == 1 && members >= FEWEST_FOR_HINT;
    /* A model may wrap several kinds of code in one way. So only a kind that occurs once counts. */
    if (ballot->kind == CONNECTION_EXTENT)
        return election->votes.at[ballot->choice] == 1 && election->votes.at[poll->winner] > 1;
    /* Each layer may read its own weight, at its own distance. So these count only if all the
     * other instances agree. */
    if (ballot->kind == CONNECTION_IDENTITY || ballot->kind == CONNECTION_DISTANCE)
        return lost && members >= FEWEST_FOR_HINT &&
               election->votes.at[poll->winner] == members - 1;
    return lost;
}

/* Adds all deviations among an instance's ballots to `key`. Returns the rarest, or NONE. */
static uint32_t find_rarest(const struct election *election, size_t first, size_t end,
                            uint32_t members, struct buf *key)
{
    const struct ballot *ballots = election->ballots.at;
    size_t rarest = end;
    for (size_t i = first; i < end; i++) {
        if (!deviates(election, &ballots[i], members))
            continue;
        if (rarest == end ||
            election->votes.at[ballots[i].choice] < election->votes.at[ballots[rarest].choice])
            rarest = i;
        if (ballots[i].kind == CONNECTION_SOURCE)
            continue;
        buf_add(key, slice_from(election->poll_ids.keys.at[ballots[i].poll],
                                offsetof(struct question, id)));
        buf_add(key, slice_from(election->choice_ids.keys.at[ballots[i].choice],
                                offsetof(struct choice, value)));
    }
    return rarest == end ? NONE : (uint32_t)(rarest - first);
}

static bool has_wiring(const struct graph_changes *changes, const struct instance *instance)
{
    if (!changes)
        return false;
    const struct node_finding *first = finding_of_change(changes, instance->changes.at[0]);
    return instance->changes.len > 1 || !keeps_operator(first) || finding_reads_other_nodes(first);
}

/* Adds the sources to `key`. An instance without repeats has NONE for a cohort and does not vote.
 * Nor does a block, which blocks.c has compared with the other layers. */
static void cast_votes(struct election *election, struct graph_changes *changes,
                       const struct instance *instance, uint32_t cohort, struct buf *key)
{
    struct arena scratch = {0};
    const connection_vec connections = connections_of(&scratch, changes, instance);
    for (size_t i = 0; i < connections.len; i++) {
        if (connections.at[i].id.kind == CONNECTION_SOURCE)
            key_number(key, connections.at[i].value);
        if (cohort != NONE && instance->kind != EDIT_BLOCK && instance->kind != EDIT_WHOLE)
            vote(election, cohort, &connections.at[i]);
    }
    arena_free(&scratch);
}

/* An instance that has wiring. Its cohort is the key that it had without. */
struct voter {
    uint32_t instance, cohort;
    size_t first_ballot, end_ballot;
};

void deviations_find(struct digest *digest, struct instance_keys *keys)
{
    struct election election = {0};
    struct arena *scratch = election.poll_ids.arena = election.choice_ids.arena = &election.arena;
    uint32_t *members = arena_sparse(scratch, keys->table.keys.len, sizeof *members);
    VEC(struct voter) voters = {0};
    struct buf key = {.arena = scratch};
    for (uint32_t i = 0; i < digest->instances.len; i++) {
        const struct instance *instance = &digest->instances.at[i];
        if (!has_wiring(digest->graphs[instance->section], instance))
            continue;
        VEC_PUSH(scratch, voters, (struct voter){i, keys->id[i]});
        members[keys->id[i]]++;
    }
    VEC_EACH (struct voter, voter, voters) {
        const struct instance *instance = &digest->instances.at[voter->instance];
        key.len = 0;
        voter->first_ballot = election.ballots.len;
        cast_votes(&election, digest->graphs[instance->section], instance,
                   members[voter->cohort] > 1 ? voter->cohort : NONE, &key);
        voter->end_ballot = election.ballots.len;
        keys_extend(keys, voter->instance, buf_slice(&key));
    }
    VEC_EACH (struct voter, voter, voters) {
        key.len = 0;
        digest->instances.at[voter->instance].deviation = find_rarest(
            &election, voter->first_ballot, voter->end_ballot, members[voter->cohort], &key);
        keys_extend(keys, voter->instance, buf_slice(&key));
    }
    arena_free(scratch);
}

void deviations_describe(const struct digest *digest, const struct edit *edit, struct buf *out)
{
    const struct instance *instance = &digest->instances.at[edit->first];
    struct graph_changes *changes = digest->graphs[instance->section];
    if (instance->deviation == NONE && (instance->kind != EDIT_OPERATORS || edit->times > 1))
        return;
    const connection_vec connections = connections_of(out->arena, changes, instance);
    size_t count = 0;
    for (size_t i = 0; i < connections.len; i++) {
        const bool is_notable = edit->times == 1 && connections.at[i].is_notable;
        if (i != instance->deviation && (!is_notable || ++count > MOST_SHOWN))
            continue;
        buf_text(out, "; ");
        connection_describe(changes, &connections.at[i], out);
    }
    if (count > MOST_SHOWN)
        buf_printf(out, "; %zu more such operands", count - MOST_SHOWN);
}
