#include "input/stream.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* Small enough to stay in the processor's cache between the passes over it. */
enum { PIECE = 128 * 1024 };

bool stream_open(struct stream *stream, const char *path, struct error *err)
{
    *stream = (struct stream){.name = path};
    stream->raw.arena = stream->text.arena = &stream->arena;
    const int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_from_errno(err, path, "open");
    stream->file = gzdopen(fd, "rb");
    if (!stream->file)
        out_of_memory();
    struct stat status;
    if (fstat(fd, &status) != 0)
        return error_from_errno(err, path, "read");
    if (S_ISREG(status.st_mode) && (uint64_t)status.st_size > MAX_INPUT_BYTES)
        return source_too_large(err, path);
    return true;
}

static bool read_piece(struct stream *stream, struct buf *into, struct error *err)
{
    VEC_RESERVE(into->arena, *into, into->len + PIECE);
    const int got = gzread(stream->file, into->at + into->len, PIECE);
    int status = Z_OK;
    gzerror(stream->file, &status);
    if (status == Z_ERRNO)
        return error_from_errno(err, stream->name, "read");
    if (status == Z_MEM_ERROR)
        out_of_memory();
    if (got < 0)
        return error_set(err, place_at(stream->name, 0), "the gzip data is damaged");
    into->len += (size_t)got;
    stream->total += (uint64_t)got;
    stream->ended = got < PIECE;
    stream->cut_off = status == Z_BUF_ERROR;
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
    const char *newline = NULL;
    while (!newline && !stream->ended) {
        const size_t old_len = stream->text.len;
        if (old_len > MAX_LINE_BYTES)
            return source_line_too_long(err, place_at(stream->name, number));
        if (!read_text(stream, err))
            return false;
        const struct slice fresh = slice_from(buf_slice(&stream->text), old_len);
        const size_t nul = slice_find_byte(fresh, '\0');
        if (nul != NOT_FOUND) {
            number += (uint32_t)slice_count_byte(slice_upto(fresh, nul), '\n');
            return source_is_binary(err, place_at(stream->name, number));
        }
        newline = memrchr(fresh.ptr, '\n', fresh.len);
    }
    *lines = stream->ended ? buf_slice(&stream->text) : slice_between(stream->text.at, newline + 1);
    stream->returned = lines->len;

    return true;
}

void stream_close(struct stream *stream)
{
    if (stream->file)
        gzclose(stream->file);
    arena_free(&stream->arena);
    *stream = (struct stream){0};
}
