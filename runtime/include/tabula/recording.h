/* A film of one environment's episodes, which becomes a GIF. It is shown every state, and chooses its frames. */
#ifndef TABULA_FILM_H
#define TABULA_FILM_H

#include <tabula/program.h>
#include <tabula/status.h>

/* Callers set the first three fields, and may read the next three. */
typedef struct {
    int64_t most_episodes, most_frames;
    int rate; /* steps a second; 0 for the picture's own */

    int64_t episodes, frames; /* whole episodes and their frames; before one has ended, the frames so far */
    size_t bytes;             /* of those frames */

    int64_t taken, step; /* frames in all, and states of the episode under way */
    int delay;           /* of the frame being painted */
    bool is_last;
    struct TbGif *gif;
    uint32_t *pixels;
    TbStatus status;
    TbError error;
} TbFilm;

/* To be called for each state in turn, always with the same picture. `is_last` is for one that ends an episode, before
 * the reset. It gives NULL, or [height][width] black pixels to paint as 0xRRGGBB before calling tb_film_take. */
uint32_t *tb_film_frame(TbFilm *film, TbPicture picture, bool is_last);
void tb_film_take(TbFilm *film);

/* Whether it wants no more states. It may have failed, which tb_film_save reports. */
bool tb_film_is_over(const TbFilm *film);

/* An episode that the limit on frames cut short is left out, unless it is the first. Only tb_film_free may follow. */
TbStatus tb_film_save(TbFilm *film, const char *path, TbError *error);
void tb_film_free(TbFilm *film);

#endif
