#include "input/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Small enough to stay in the processor's cache between the passes over it. */
enum { PIECE = 128 * 1024 };
enum { LONGEST_MAGIC = 3 };

bool stream_open(struct stream *stream, const char *path, struct error *err)
{
    *stream = (struct stream){.name = path};
    stream->raw.arena = stream->text.arena = &stream->arena;
    const int fd = stream->fd =
        strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_from_errno(err, path, "open");
    struct stat status;
    if (fstat(fd, &status) != 0)
        return error_from_errno(err, path, "read");
    if (S_ISREG(status.st_mode) && (uint64_t)status.st_size > MAX_INPUT_BYTES)
        return source_too_large(err, path);
    return true;
}

/* Appends what is there, but at least the bytes that tell gzip and the encodings apart. */
static bool read_bytes(struct stream *stream, struct buf *into, struct error *err)
{
    const size_t wanted = into->len + (stream->total == 0 ? LONGEST_MAGIC : 1);
    VEC_RESERVE(into->arena, *into, wanted + PIECE);
    while (into->len < wanted && !stream->ended) {
        const ssize_t got = read(stream->fd, into->at + into->len, PIECE);
        if (got < 0 && errno != EINTR)
            return error_from_errno(err, stream->name, "read");
        into->len += got > 0 ? (size_t)got : 0;
        stream->ended = got == 0;
    }
    return true;
}

static bool unpack_piece(struct stream *stream, struct buf *into, struct error *err)
{
    for (const size_t wanted = into->len + LONGEST_MAGIC; into->len < wanted;) {
        if (stream->unread.len == 0) {
            stream->packed.len = 0;
            if (!read_bytes(stream, &stream->packed, err))
                return false;
            stream->unread = buf_slice(&stream->packed);
        }
        if (stream->unread.len == 0)
            break;
        if (!gunzip_some(&stream->gunzip, &stream->unread, into, stream->name, err))
            return false;
    }
    stream->cut_off = stream->ended && stream->gunzip.in_member;
    return true;
}

static bool read_piece(struct stream *stream, struct buf *into, struct error *err)
{
    const size_t old_len = into->len;
    if (!stream->packed.arena && !read_bytes(stream, into, err))
        return false;
    if (stream->total == 0 && gzip_starts(buf_slice(into))) {
        stream->packed = *into;
        stream->unread = buf_slice(into);
        *into = (struct buf){.arena = &stream->arena};
    }
    if (stream->packed.arena && !unpack_piece(stream, into, err))
        return false;
    stream->total += into->len - old_len;
    return stream->total <= MAX_INPUT_BYTES || source_too_large(err, stream->name);
}

static void drop_front(struct buf *buf, size_t count)
{
    buf->len -= count;
    if (buf->len > 0)
        memmove(buf->at, buf->at + count, buf->len);
}

static void detect_encoding(struct stream *stream)
{
    struct slice rest = buf_slice(&stream->text);
    stream->encoding = source_take_bom(&rest);
    if (stream->encoding >= ENCODING_UTF16_LE) {
        buf_add(&stream->raw, rest);
        rest.len = 0;
    }
    drop_front(&stream->text, stream->text.len - rest.len);
}

static bool read_text(struct stream *stream, struct error *err)
{
    const bool is_first = stream->total == 0;
    struct buf *into = stream->encoding >= ENCODING_UTF16_LE ? &stream->raw : &stream->text;
    if (!read_piece(stream, into, err))
        return false;
    if (is_first)
        detect_encoding(stream);
    drop_front(&stream->raw, source_decode_utf16(&stream->text, buf_slice(&stream->raw),
                                                 stream->encoding, stream->ended));
    stream->cut_off |= stream->ended && stream->raw.len > 0;

    return true;
}

bool stream_next(struct stream *stream, uint32_t number, struct slice *lines, struct error *err)
{
    drop_front(&stream->text, stream->returned);
    size_t whole = 0;
    while (whole == 0 && !stream->ended) {
        const size_t old_len = stream->text.len;
        if (old_len > MAX_LINE_BYTES)
            return source_line_too_long(err, place_at(stream->name, number));
        if (!read_text(stream, err))
            return false;
        const struct slice fresh = slice_from(buf_slice(&stream->text), old_len);
        const size_t nul = slice_find_byte(fresh, '\0');
        if (nul != NOT_FOUND) {
            number += (uint32_t)slice_count_byte(slice_upto(fresh, nul), '\n');
            const struct place place = place_at(stream->name, number);
            return stream->encoding >= ENCODING_UTF16_LE ? source_is_not_utf16(err, place)
                                                         : source_is_binary(err, place);
        }
        /* Forwards first, which is much faster in a line that fills the piece. */
        if (slice_find_byte(fresh, '\n') != NOT_FOUND)
            whole = old_len + slice_find_last(fresh, "\n") + 1;
    }
    *lines = slice_upto(buf_slice(&stream->text), stream->ended ? stream->text.len : whole);
    stream->returned = lines->len;

    return true;
}

void stream_close(struct stream *stream)
{
    if (stream->fd >= 0)
        close(stream->fd);
    gunzip_free(&stream->gunzip);
    arena_free(&stream->arena);
    *stream = (struct stream){.fd = -1};
}
