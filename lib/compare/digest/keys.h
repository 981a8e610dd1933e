/* What makes two instances the same edit: they have the same key. A key is bytes made from
 * operators, literals and differences. It is compared, and never shown or stored. */
#ifndef DIGEST_KEYS_H
#define DIGEST_KEYS_H
#include "compare/digest/graph_changes.h"

/* The key is `family` followed by `rest`; deviations_find adds the wiring. Start each buffer with
 * an arena. */
struct instance_key {
    struct buf family; /* the operators, and which arguments differ */
    struct buf rest;   /* the literals */
    /* The sizes that the key leaves out, and the shapes that they are taken to come from. */
    struct buf sizes, shapes;
    difference_vec differences; /* room that is used again for each instance */
    struct arena scratch;       /* while the key is made */
};

/* Refills `key`. */
void instance_key_of(const struct digest *digest, const struct instance *instance,
                     struct instance_key *key);

/* A cohort is the instances that have one key and read the same shapes. A key leaves out the sizes
 * that those shapes seem to give. If a cohort's sizes disagree, the shapes do not give them after
 * all, and they go back into its keys. Start it with an arena in `ids` and in `key`. */
struct cohorts {
    struct intern ids;
    struct buf key;
    VEC(struct cohort {
        struct slice sizes; /* of the first */
        bool disagrees;
    }) all;
};

/* Returns the index of the cohort. It borrows `sizes`. */
uint32_t cohorts_join(struct cohorts *cohorts, struct slice key, struct slice shapes,
                      struct slice sizes);

/* The keys of a digest's instances. Each starts with the number of its family, in place of the long
 * text. Start it with an arena in `table` and in `room`. */
struct instance_keys {
    struct intern table; /* which also holds keys that were extended since */
    uint32_t *id;        /* by instance */
    struct buf room;
};

/* key_pieces.c. No two sequences of pieces give the same bytes. */
void key_number(struct buf *key, uint32_t number);
void key_bytes(struct buf *key, struct slice bytes);
/* Without its addresses, which change from run to run. */
void key_text(struct buf *key, struct slice text);
/* Appends to the key of one instance. */
void keys_extend(struct instance_keys *keys, uint32_t instance, struct slice more);
#endif
