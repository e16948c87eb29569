/* Decides which states become frames, and for how long each is shown. */
#include <tabula/recording.h>

#include <stdlib.h>
#include <string.h>

#include "gif.h"

/* A GIF counts in hundredths of a second, and browsers slow down a frame that lasts under two. */
enum { TICKS_A_SECOND = 100, MOST_FRAMES_A_SECOND = 50 };

bool tb_film_is_over(const TbFilm *film) {
    return film->status != TB_OK || film->episodes == film->most_episodes || film->taken == film->most_frames;
}

uint32_t *tb_film_frame(TbFilm *film, TbPicture picture, bool is_last) {
    int64_t rate = film->rate ? film->rate : picture.rate, step = film->step;
    int64_t stride = (rate + MOST_FRAMES_A_SECOND - 1) / MOST_FRAMES_A_SECOND;
    film->step = is_last ? 0 : step + 1;
    if (tb_film_is_over(film) || (step % stride && !is_last)) return NULL;
    film->is_last = is_last;
    film->delay = (int)((step + stride) * TICKS_A_SECOND / rate - step * TICKS_A_SECOND / rate);
    if (is_last) film->delay = TICKS_A_SECOND;

    size_t bytes = (size_t)picture.width * (size_t)picture.height * sizeof(uint32_t);
    if (!film->gif) film->gif = tb_gif_new(picture.width, picture.height);
    if (!film->pixels) film->pixels = malloc(bytes);
    if (film->gif && film->pixels) return memset(film->pixels, 0, bytes);
    film->status = TB_ERROR(&film->error, TB_NO_RESOURCE, "out of memory for the GIF");
    return NULL;
}

void tb_film_take(TbFilm *film) {
    film->status = tb_gif_add(film->gif, film->pixels, film->delay, &film->error);
    film->taken++;
    film->episodes += film->is_last;
    if (film->episodes && !film->is_last) return;
    film->frames = film->taken;
    film->bytes = tb_gif_size(film->gif);
}

TbStatus tb_film_save(TbFilm *film, const char *path, TbError *error) {
    if (film->status != TB_OK) return TB_ERROR(error, film->status, "%s", film->error.message);
    return tb_gif_save(film->gif, film->bytes, path, error);
}

void tb_film_free(TbFilm *film) {
    tb_gif_free(film->gif);
    free(film->pixels);
    *film = (TbFilm){0};
}
