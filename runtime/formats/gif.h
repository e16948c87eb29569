/* Builds a looping GIF in memory. Each frame holds only the pixels that changed, with a palette of its own. */
#ifndef TABULA_RUNTIME_FORMATS_GIF_H
#define TABULA_RUNTIME_FORMATS_GIF_H

#include <stddef.h>
#include <stdint.h>

#include <tabula/status.h>

typedef struct TbGif TbGif;

/* NULL if memory ran out. */
TbGif *tb_gif_new(int width, int height);
void tb_gif_free(TbGif *gif);

/* `pixels` is [height][width] of 0xRRGGBB, whose top byte is ignored. `delay` is in hundredths of a second. */
TbStatus tb_gif_add(TbGif *gif, const uint32_t *pixels, int delay, TbError *error);

/* Of the frames so far. */
size_t tb_gif_size(const TbGif *gif);

/* Writes the frames that it had when that was its size, as tb_output_write does. Only tb_gif_free may follow. */
TbStatus tb_gif_save(TbGif *gif, size_t size, const char *path, TbError *error);

#endif
