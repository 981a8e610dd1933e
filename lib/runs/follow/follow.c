#include "runs/follow/follow.h"

#include "base/core/thread.h"
#include "base/core/walk.h"
#include "base/input/peel.h"
#include "base/input/stream.h"
#include "runs/explain/words.h"

#include <errno.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

/* PyTorch writes a record at once, so this much silence nearly always means that it is whole. */
enum { PAUSE_MILLISECONDS = 100 };

/* One pipe or file. It must stay where it is. */
struct feed {
    struct stream stream;
    struct live_doc live;
    struct reporter reporter;
    char head[128]; /* the first bytes of a file, by which it is known when it is written anew */
    size_t head_len;
};

static bool is_missing(const char *path)
{
    return strcmp(path, "-") != 0 && access(path, F_OK) != 0 && errno == ENOENT;
}

static void note(struct follow *follow, const char *path, const char *what)
{
    struct arena scratch = {0};
    news_add(&follow->news_list,
             (struct news){NEWS_NOTE, arena_printf(&scratch, "%s %s", input_name(path), what)});
    arena_free(&scratch);
}

void follow_begin(struct follow *follow, const char *const *paths, size_t count,
                  const struct selection *selection)
{
    *follow = (struct follow){paths, count, *selection, .is_behind = true};
    follow->names.arena = &follow->arena;
    for (size_t i = 0; i < count; i++)
        if (is_missing(paths[i]))
            note(follow, paths[i], "does not exist yet; waiting for it");
}

static bool open_feed(struct follow *follow, size_t index, const char *name)
{
    follow->version++;
    struct feed *feed = follow->feeds.at[index] = ARENA_NEW(&follow->arena, struct feed, 1);
    live_begin(&feed->live, name);
    reporter_begin(&feed->reporter, &follow->news_list, &feed->live.doc, &follow->selection);
    return stream_follow(&feed->stream, name, &follow->err);
}

static bool find_files(struct follow *follow)
{
    struct arena scratch = {0};
    input_vec files = {0};
    bool found = true;
    follow->awaits_files = false;
    for (size_t i = 0; found && i < follow->path_count; i++) {
        const char *path = follow->paths[i];
        const bool lacks = is_missing(path);
        follow->awaits_files |= lacks || (strcmp(path, "-") != 0 && path_is_folder(path));
        found = lacks || inputs_find(&scratch, &files, path, &follow->err);
    }
    for (size_t i = 0; found && i < files.len; i++) {
        const struct slice name = slice_of(files.at[i]);
        if (intern_copy(&follow->names, name) < follow->feeds.len)
            continue;
        VEC_PUSH(&follow->arena, follow->feeds, NULL);
        found = open_feed(follow, follow->feeds.len - 1, arena_copy(&follow->arena, name).ptr);
    }
    arena_free(&scratch);
    return found;
}

static void report(struct follow *follow, struct feed *feed)
{
    VEC_EACH (const struct arrival, arrival, feed->live.arrivals)
        reporter_hear(&feed->reporter, arrival);
    follow->version += feed->live.arrivals.len > 0 || feed->stream.ended;
    feed->live.arrivals.len = 0;
}

/* Without waiting. `stream.waits` is set if there was none. */
static bool read_piece(struct follow *follow, struct feed *feed)
{
    struct live_doc *live = &feed->live;
    struct slice lines = {0};
    if (!stream_next(&feed->stream, live->splitter.next_line, &lines, &follow->err) ||
        !live_feed(live, lines, &follow->err))
        return false;
    if (feed->stream.ended) {
        live->doc.ends_mid_line =
            feed->stream.cut_off || (stops_mid_line(lines) && live->doc.is_log);
        if (!live_end(live, &follow->err))
            return false;
    }
    report(follow, feed);
    return true;
}

/* Reads what is there, and takes it for the whole input. */
static bool read_to_end(struct follow *follow, struct feed *feed)
{
    stream_stop(&feed->stream);
    while (!feed->live.ended)
        if (!read_piece(follow, feed))
            return false;
    return true;
}

static bool was_replaced(const struct stream *stream)
{
    struct stat opened, named;
    return strcmp(stream->name, "-") != 0 && fstat(stream->fd, &opened) == 0 &&
           stat(stream->name, &named) == 0 &&
           (named.st_ino != opened.st_ino || named.st_dev != opened.st_dev);
}

/* Whether the file was truncated, or another has taken its name. */
static bool is_stale(struct feed *feed)
{
    const struct stream *stream = &feed->stream;
    struct stat opened;
    if (!stream->is_file || fstat(stream->fd, &opened) != 0)
        return false;
    if (was_replaced(stream))
        return true;
    char head[sizeof feed->head];
    const ssize_t len = pread(stream->fd, head, sizeof head, 0);
    if (len < 0)
        return false;
    if (opened.st_size < lseek(stream->fd, 0, SEEK_CUR) || (size_t)len < feed->head_len ||
        memcmp(head, feed->head, feed->head_len) != 0)
        return true;
    memcpy(feed->head, head, feed->head_len = (size_t)len);
    return false;
}

static bool start_again(struct follow *follow, size_t index)
{
    struct feed *feed = follow->feeds.at[index];
    const char *name = feed->stream.name;
    /* A file that was moved away still has its last lines. A truncated one has another's. */
    const bool read = was_replaced(&feed->stream) ? read_to_end(follow, feed)
                                                  : live_end(&feed->live, &follow->err);
    report(follow, feed);
    if (!read)
        return false;
    note(follow, name, "was truncated or replaced; starting again");
    if (strcmp(name, "-") == 0)
        lseek(feed->stream.fd, 0, SEEK_SET);
    stream_close(&feed->stream);
    VEC_PUSH(&follow->arena, follow->retired, feed);
    return open_feed(follow, index, name);
}

static bool read_feed(struct follow *follow, size_t index, bool pauses, bool ends)
{
    if (is_stale(follow->feeds.at[index]) && !start_again(follow, index))
        return false;
    struct feed *feed = follow->feeds.at[index];
    bool read = (ends ? read_to_end : read_piece)(follow, feed);
    if (read && pauses && !feed->live.ended && (read = live_pause(&feed->live, &follow->err)))
        report(follow, feed);
    follow->is_behind |= !feed->stream.waits && !feed->live.ended;
    return read;
}

static void read_all(struct follow *follow, bool pauses, bool ends)
{
    if (follow->ended)
        return;
    bool read = !pauses || find_files(follow), goes_on = follow->awaits_files;
    follow->is_behind = false;
    for (size_t i = 0; read && i < follow->feeds.len; i++) {
        read = follow->feeds.at[i]->live.ended || read_feed(follow, i, pauses, ends);
        goes_on |= !follow->feeds.at[i]->live.ended;
    }
    follow->failed = !read;
    follow->ended = !read || ends || !goes_on;
}

void follow_read(struct follow *follow, bool pauses)
{
    read_all(follow, pauses || follow->feeds.len == 0, false);
}

void follow_end(struct follow *follow)
{
    read_all(follow, true, true);
}

static bool is_open_pipe(const struct feed *feed)
{
    return !feed->stream.is_file && !feed->live.ended;
}

bool follow_has_open_pipe(const struct follow *follow)
{
    for (size_t i = 0; !follow->ended && i < follow->feeds.len; i++)
        if (is_open_pipe(follow->feeds.at[i]))
            return true;
    return false;
}

void follow_step(struct follow *follow, int other_fd)
{
    enum { MOST_WATCHED = 16 }; /* any others are read at each pause */
    struct pollfd watched[MOST_WATCHED] = {{other_fd, POLLIN}};
    nfds_t count = 1;
    for (size_t i = 0; i < follow->feeds.len && count < MOST_WATCHED; i++)
        if (is_open_pipe(follow->feeds.at[i]))
            watched[count++] = (struct pollfd){follow->feeds.at[i]->stream.fd, POLLIN};
    const uint64_t now = clock_milliseconds();
    if ((!follow->is_behind || follow->ended) && now < follow->next_pause)
        poll(watched, count, (int)(follow->next_pause - now));
    const bool pauses = clock_milliseconds() >= follow->next_pause;
    follow_read(follow, pauses);
    if (pauses)
        follow->next_pause = clock_milliseconds() + PAUSE_MILLISECONDS;
}

/* A file in a folder stands where the folder does, in order of name, as in a plain reading. */
struct placed_feed {
    size_t path, order;
    const struct feed *feed;
};

static int compare_feeds(const void *left, const void *right)
{
    const struct placed_feed *a = left, *b = right;
    if (a->path != b->path)
        return ORDER(a->path, b->path);
    const int by_name = strcmp(a->feed->live.doc.name, b->feed->live.doc.name);
    return by_name ? by_name : ORDER(a->order, b->order);
}

void follow_run(const struct follow *follow, struct run *run)
{
    const size_t retired = follow->remembers ? follow->retired.len : 0;
    *run = (struct run){.name = follow->path_count == 1 ? follow->paths[0] : NULL,
                        .selection = follow->selection,
                        .files.count = retired + follow->feeds.len};
    struct placed_feed *order = ARENA_NEW(&run->arena, struct placed_feed, run->files.count);
    for (size_t i = 0; i < run->files.count; i++) {
        order[i].order = i;
        order[i].feed = i < retired ? follow->retired.at[i] : follow->feeds.at[i - retired];
        const struct slice name = slice_of(order[i].feed->live.doc.name);
        while (order[i].path + 1 < follow->path_count &&
               !slice_starts(name, follow->paths[order[i].path]))
            order[i].path++;
    }
    sort_array(order, run->files.count, sizeof *order, compare_feeds);
    run->files.docs = ARENA_NEW(&run->arena, struct doc, run->files.count);
    for (size_t i = 0; i < run->files.count; i++)
        run->files.docs[i] = live_snapshot(&order[i].feed->live);
    run->left_out = keep_latest_runs(&run->files, follow->paths, follow->path_count);
    run_assemble(run);
}

static void close_feeds(feed_vec feeds)
{
    for (size_t i = 0; i < feeds.len; i++) {
        stream_close(&feeds.at[i]->stream);
        arena_free(&feeds.at[i]->reporter.arena);
        live_free(&feeds.at[i]->live);
    }
}

void follow_free(struct follow *follow)
{
    close_feeds(follow->feeds);
    close_feeds(follow->retired);
    arena_free(&follow->news_list.arena);
    arena_free(&follow->arena);
}
