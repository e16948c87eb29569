/* Finds what changed in each frame, and has giflib encode it. */
#include "gif.h"

#include <gif_lib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/run_files.h>

#include "palette.h"

enum { COLOUR_BITS = 0xffffff };

struct TbGif {
    GifFileType *file;
    int width, height;
    uint32_t *before; /* the last frame's pixels, and at first no colour at all */
    TbDot *changed;
    uint8_t *indices;
    FILE *stream; /* in memory, which fills the next two as it is flushed */
    char *bytes;
    size_t size;
    bool failed; /* to hold some bytes, which not every call of giflib reports */
};

typedef struct {
    int left, top, right, bottom; /* the last two are just outside */
} Area;

static int append(GifFileType *file, const GifByteType *bytes, int count) {
    TbGif *gif = file->UserData;
    gif->failed |= !gif->stream || fwrite(bytes, 1, (size_t)count, gif->stream) < (size_t)count;
    return gif->failed ? 0 : count;
}

static bool put_header(TbGif *gif) {
    static const char application[] = "NETSCAPE2.0", loop_for_ever[] = {1, 0, 0};
    EGifSetGifVersion(gif->file, true);
    return EGifPutScreenDesc(gif->file, gif->width, gif->height, 8, 0, NULL) &&
           EGifPutExtensionLeader(gif->file, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(gif->file, sizeof application - 1, application) &&
           EGifPutExtensionBlock(gif->file, sizeof loop_for_ever, loop_for_ever) && EGifPutExtensionTrailer(gif->file);
}

TbGif *tb_gif_new(int width, int height) {
    size_t pixels = (size_t)width * (size_t)height;
    TbGif *gif = malloc(sizeof *gif);
    if (!gif) return NULL;
    *gif = (TbGif){.file = EGifOpen(gif, append, NULL),
                   .width = width,
                   .height = height,
                   .before = malloc(pixels * sizeof(uint32_t)),
                   .changed = malloc(pixels * sizeof(TbDot)),
                   .indices = malloc(pixels)};
    gif->stream = open_memstream(&gif->bytes, &gif->size);
    if (!gif->stream || !gif->file || !gif->before || !gif->changed || !gif->indices || !put_header(gif))
        return tb_gif_free(gif), NULL;
    memset(gif->before, 0xff, pixels * sizeof(uint32_t));
    return gif;
}

void tb_gif_free(TbGif *gif) {
    if (!gif) return;
    if (gif->file) EGifCloseFile(gif->file, NULL);
    if (gif->stream) fclose(gif->stream);
    free(gif->before);
    free(gif->changed);
    free(gif->indices);
    free(gif->bytes);
    free(gif);
}

/* Lists the pixels that changed, and counts them. With none, the area is one pixel, since a frame cannot be empty. */
static size_t find_changes(TbGif *gif, const uint32_t *pixels, Area *area) {
    size_t count = 0;
    *area = (Area){gif->width, gif->height, 0, 0};
    for (int y = 0, place = 0; y < gif->height; y++)
        for (int x = 0; x < gif->width; x++, place++) {
            uint32_t colour = pixels[place] & COLOUR_BITS;
            if (colour == gif->before[place]) continue;
            gif->changed[count++] = (TbDot){gif->before[place] = colour, (uint32_t)place};
            *area = (Area){x < area->left ? x : area->left, y < area->top ? y : area->top,
                           x < area->right ? area->right : x + 1, y + 1};
        }
    if (!count) *area = (Area){0, 0, 1, 1};
    return count;
}

/* The entry after the palette's last is transparent. */
static bool put_frame(TbGif *gif, Area area, const uint32_t *palette, int colours, int delay) {
    GifColorType entries[TB_MOST_COLOURS + 1] = {0};
    for (int i = 0; i < colours; i++)
        entries[i] = (GifColorType){palette[i] >> 16, palette[i] >> 8 & 0xff, palette[i] & 0xff};
    int bits = GifBitSize(colours + 1), width = area.right - area.left;
    ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = entries};
    GifByteType control[4];
    EGifGCBToExtension(
        &(GraphicsControlBlock){.DisposalMode = DISPOSE_DO_NOT, .DelayTime = delay, .TransparentColor = colours},
        control);
    bool put = EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE, sizeof control, control) &&
               EGifPutImageDesc(gif->file, area.left, area.top, width, area.bottom - area.top, false, &map);
    for (int y = area.top; put && y < area.bottom; y++) {
        uint8_t *row = gif->indices + (size_t)y * (size_t)gif->width + area.left;
        for (int x = 0; x < width; x++) row[x] = row[x] < colours ? row[x] : (uint8_t)colours;
        put = EGifPutLine(gif->file, row, width);
    }
    return put;
}

static TbStatus status_of(const TbGif *gif, bool done, TbError *error) {
    return done && !gif->failed ? TB_OK : TB_ERROR(error, TB_NO_RESOURCE, "out of memory for the GIF");
}

TbStatus tb_gif_add(TbGif *gif, const uint32_t *pixels, int delay, TbError *error) {
    Area area;
    uint32_t palette[TB_MOST_COLOURS];
    size_t count = find_changes(gif, pixels, &area);
    memset(gif->indices, TB_MOST_COLOURS, (size_t)gif->width * (size_t)gif->height);
    int colours = tb_palette_choose(gif->changed, count, palette, gif->indices);
    return status_of(gif, put_frame(gif, area, palette, colours, delay), error);
}

size_t tb_gif_size(const TbGif *gif) { return (size_t)ftell(gif->stream); }

TbStatus tb_gif_save(TbGif *gif, size_t size, const char *path, TbError *error) {
    gif->failed |= fseek(gif->stream, (long)size, SEEK_SET) != 0;
    bool closed = EGifCloseFile(gif->file, NULL) && fflush(gif->stream) == 0;
    gif->file = NULL;
    TB_TRY(status_of(gif, closed, error));
    return tb_output_write(path, gif->bytes, gif->size, TB_WRITE_PLAIN, error);
}
