/* Reads pipes, files and folders while they are being written. */
#ifndef FOLLOW_FOLLOW_H
#define FOLLOW_FOLLOW_H
#include "runs/follow/news.h"

typedef VEC(struct feed *) feed_vec;

/* Start one with follow_begin; it must stay where it is. */
struct follow {
    const char *const *paths;
    size_t path_count;
    struct selection selection;
    struct news_list news_list;
    struct intern names; /* of the files that were found */
    feed_vec feeds;      /* by name */
    feed_vec retired;    /* stale ones, from which a run may still borrow */
    unsigned version;    /* changes with what follow_run would give */
    uint64_t next_pause; /* as from clock_milliseconds */
    bool is_behind;      /* there may be more to read at once */
    bool awaits_files;   /* a path is a folder, or does not exist */
    bool remembers;      /* its run keeps what a file held before it was written anew */
    bool ended, failed;
    struct error err; /* if it failed, which also ends it */
    struct arena arena;
};

/* `paths` outlives it. */
void follow_begin(struct follow *follow, const char *const *paths, size_t count,
                  const struct selection *selection);
/* Reads a piece of each input, and adds the news to the news_list. With `pauses`, it also looks for
 * new files, and reports what has not grown since the last pause. */
void follow_read(struct follow *follow, bool pauses);
/* Waits a moment at most, for an input, a signal or `other_fd` (or -1), and reads. */
void follow_step(struct follow *follow, int other_fd);
/* Takes what has been written for the whole. */
void follow_end(struct follow *follow);
/* Whether a program would lose its reader if following stopped. */
bool follow_has_open_pipe(const struct follow *follow);
/* What has arrived, as a run that may be empty. Free it before `follow`. */
void follow_run(const struct follow *follow, struct run *run);
void follow_free(struct follow *follow);
#endif
