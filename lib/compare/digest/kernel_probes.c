/* Follows a few elements of each result back to the elements of the inputs that they are made from.
 * Those are the same however the loops are cut and nested, so this finds an index that reaches as
 * far as the right one, such as that of a transposed square. */
#include "compare/digest/kernel_values.h"

enum { PROBES = 6, MOST_STEPS = 2048, MOST_DIGITS = 8 };

/* The loads and stores on the way to an element, latest first. */
struct trail {
    struct origin_in_code origin;
    const struct trail *before;
};

struct input_element {
    uint64_t use; /* the input, with the operation and the operand that it goes into */
    int64_t element;
    const struct trail *trail;
};

struct probe {
    struct arena *arena;
    VEC(struct input_element) sources;
    struct intern visited;
    bool is_partial; /* some sources could not be reached */
};

/* Where an index leads, with each counter where it stands. */
static struct index_reach element_at(const struct route *route)
{
    for (struct slice rest = route->index, name; (name = next_counter(&rest)).len > 0;) {
        const struct counter *counter = counter_named(route->counters, name);
        if (!counter || counter->length <= 0)
            return (struct index_reach){1, 0};
        const int64_t at = counter->root->at / counter->divisor % counter->length;
        code_scope_entry(route->scope, name)->reach = (struct index_reach){at, at};
    }
    return code_scope_reach(route->scope, route->index);
}

static bool leads_to(const struct route *route, int64_t element)
{
    const struct index_reach reach = element_at(route);
    return reach.low == element && reach.high == element;
}

/* The counters that a step of the walk moves, with where they stood. */
struct moved {
    struct counter *counters[MOST_DIGITS];
    int64_t before[MOST_DIGITS];
    size_t count;
};

static void move(struct moved *moved, struct counter *counter, int64_t to)
{
    if (moved->count == MOST_DIGITS)
        return;
    moved->counters[moved->count] = counter;
    moved->before[moved->count++] = counter->root->at;
    counter->root->at = to;
}

static void move_back(struct moved *moved)
{
    while (moved->count-- > 0)
        moved->counters[moved->count]->root->at = moved->before[moved->count];
}

/* Moves the counters to where a store writes `element`: the longest stride first, as far as it
 * goes. */
static bool solve(const struct route *store, int64_t element, struct moved *moved)
{
    for (struct slice rest = store->index, name; (name = next_counter(&rest)).len > 0;) {
        struct counter *counter = counter_named(store->counters, name);
        if (!counter || counter->length <= 0)
            return false;
        move(moved, counter, 0);
    }
    const struct index_reach start = element_at(store);
    int64_t strides[MOST_DIGITS], left = element - start.low;
    for (size_t i = 0; i < moved->count; i++) {
        moved->counters[i]->root->at = moved->counters[i]->divisor;
        strides[i] = element_at(store).low - start.low;
        moved->counters[i]->root->at = 0;
    }
    for (size_t round = 0; round < moved->count && left > 0; round++) {
        size_t longest = 0;
        for (size_t i = 1; i < moved->count; i++)
            longest = strides[i] > strides[longest] ? i : longest;
        struct counter *counter = moved->counters[longest];
        if (strides[longest] <= 0 || left / strides[longest] >= counter->length)
            return false;
        counter->root->at += left / strides[longest] * counter->divisor;
        left %= strides[longest];
        strides[longest] = 0;
    }
    return leads_to(store, element);
}

static bool is_first_visit(struct probe *probe, const struct route *route, uint64_t use)
{
    uint64_t key = hash_mix(use, (uintptr_t)route);
    for (const struct counter *counter = route->counters; counter; counter = counter->outer)
        key = hash_mix(key, (uint64_t)counter->root->at);
    const size_t seen = probe->visited.keys.len;
    probe->is_partial |= seen == MOST_STEPS;
    return seen < MOST_STEPS && intern_copy(&probe->visited, BYTES_OF(key)) == seen;
}

/* `element` is what a store is asked for. A counter that nothing moves stands at its last element,
 * which is the last in any order of the loops; a reduction is followed there. */
static void follow(struct probe *probe, const struct route *route, struct input_element at)
{
    if (!route)
        return;
    struct moved moved = {0};
    if (route->kind == ROUTE_LOAD || route->kind == ROUTE_STORE) {
        struct trail *trail = ARENA_NEW(probe->arena, struct trail, 1);
        *trail = (struct trail){route->origin, at.trail};
        at.trail = trail;
    }
    bool goes_on = route->kind != ROUTE_STORE || solve(route, at.element, &moved);
    if (route->kind == ROUTE_LOAD) {
        const struct index_reach reach = element_at(route);
        at.element = reach.low;
        goes_on = reach.low == reach.high && (route->from[0] || route->label.len > 0);
        if (goes_on && !route->from[0])
            VEC_PUSH(probe->arena, probe->sources,
                     (struct input_element){hash_mix(at.use, hash_bytes(route->label)), at.element,
                                            at.trail});
        /* What is gathered from an input hides no other source. */
        goes_on |= !route->from[0] && route->label.len > 0;
    }
    for (struct counter *counter = route->counters; route->kind == ROUTE_REDUCTION && counter;
         counter = counter->outer)
        if (counter->root == counter && counter->name.ptr[0] == 'r')
            move(&moved, counter, counter->length - 1);
    probe->is_partial |= !goes_on;
    at.element = route->kind == ROUTE_STORE ? 0 : at.element;
    const bool names_use = route->kind != ROUTE_LOAD && route->label.len > 0;
    if (goes_on &&
        is_first_visit(probe, route, names_use ? 0 : hash_mix(at.use, (uint64_t)at.element)))
        for (uint32_t k = 0; k < MOST_OPERANDS; k++) {
            if (names_use)
                at.use = hash_mix(hash_bytes(route->label), route->kind == ROUTE_OPERATION ? k : 0);
            follow(probe, route->from[k], at);
        }
    move_back(&moved);
}

static uint64_t line_key(enum side side, struct origin_in_code origin)
{
    return (uint64_t)origin.line * SIDES + side;
}

struct suspects {
    struct arena *arena;
    departure_vec *out;
    struct intern named, suspected; /* lines: by other departures, and by these */
};

/* Any load or store on the way to those elements may be at fault, unless one is known to be. */
static void suspect(struct suspects *suspects, const struct probe probes[SIDES], uint64_t use)
{
    for (int reports = 0; reports < 2; reports++) {
        for (int side = 0; side < SIDES; side++) {
            VEC_EACH (const struct input_element, source, probes[side].sources) {
                for (const struct trail *at = source->use == use ? source->trail : NULL; at;
                     at = at->before) {
                    const uint64_t key = line_key(side, at->origin);
                    const size_t seen = suspects->suspected.keys.len;
                    if (intern_find(&suspects->named, BYTES_OF(key)) != NONE)
                        return;
                    if (reports && intern_copy(&suspects->suspected, BYTES_OF(key)) == seen)
                        VEC_PUSH(suspects->arena, *suspects->out,
                                 (struct departure){DEPARTURE_ROUTED, at->origin, .side = side});
                }
            }
        }
    }
}

static void compare_at(struct suspects *suspects, const struct route *const stores[SIDES],
                       int64_t element)
{
    struct arena scratch = {0};
    struct probe probes[SIDES];
    struct intern found[SIDES], judged = {.arena = &scratch};
    for (int side = 0; side < SIDES; side++) {
        probes[side] = (struct probe){&scratch, .visited.arena = &scratch};
        found[side] = (struct intern){.arena = &scratch};
        follow(&probes[side], stores[side], (struct input_element){.element = element});
        VEC_EACH (const struct input_element, source, probes[side].sources) {
            const uint64_t key[] = {source->use, (uint64_t)source->element};
            intern_copy(&found[side], BYTES_OF(key));
            intern_copy(&found[side], BYTES_OF(source->use));
        }
    }
    for (int side = 0; side < SIDES; side++) {
        VEC_EACH (const struct input_element, source, probes[side].sources) {
            const uint64_t key[] = {source->use, (uint64_t)source->element};
            const size_t seen = judged.keys.len;
            if (!probes[!side].is_partial &&
                intern_find(&found[!side], BYTES_OF(source->use)) != NONE &&
                intern_find(&found[!side], BYTES_OF(key)) == NONE &&
                intern_copy(&judged, BYTES_OF(source->use)) == seen)
                suspect(suspects, probes, source->use);
        }
    }
    arena_free(&scratch);
}

void probe_results(struct arena *arena, const struct computation sides[SIDES], departure_vec *found)
{
    struct suspects suspects = {arena, found, {.arena = arena}, {.arena = arena}};
    VEC_EACH (const struct departure, departure, *found) {
        const uint64_t key = line_key(departure->side, departure->origin);
        if (departure->kind != DEPARTURE_OPERATOR)
            intern_copy(&suspects.named, BYTES_OF(key));
    }
    struct intern labels = {.arena = arena};
    VEC_EACH (const struct stored_result, result, sides[EXPECTED].results)
        intern_borrow(&labels, result->label);
    VEC_EACH (const struct stored_result, result, sides[ACTUAL].results) {
        const uint32_t partner = intern_find(&labels, result->label);
        const struct index_reach reach = result->route->reach;
        for (uint64_t i = 0; partner != NONE && reach_is_known(reach) && i < PROBES; i++)
            compare_at(
                &suspects,
                (const struct route *[]){sides[EXPECTED].results.at[partner].route, result->route},
                reach.low + (int64_t)(hash_mix(1, i) % (uint64_t)(reach.high - reach.low + 1)));
    }
}
