/* Decides which states become frames, and for how long each is shown. */
#include <tabula/recording.h>

#include <stdlib.h>
#include <string.h>

#include "gif.h"

/* A GIF counts in hundredths of a second, and browsers slow down a frame that lasts under two. */
enum { TICKS_A_SECOND = 100, MOST_FRAMES_A_SECOND = 50 };

bool tb_recording_is_over(const TbRecording *recording) {
    return recording->status != TB_OK || recording->episodes == recording->most_episodes ||
           recording->taken == recording->most_frames;
}

uint32_t *tb_recording_frame(TbRecording *recording, TbPicture picture, bool is_last) {
    int64_t rate = recording->rate ? recording->rate : picture.rate, step = recording->step;
    int64_t stride = (rate + MOST_FRAMES_A_SECOND - 1) / MOST_FRAMES_A_SECOND;
    recording->step = is_last ? 0 : step + 1;
    if (tb_recording_is_over(recording) || (step % stride && !is_last)) return NULL;
    recording->is_last = is_last;
    recording->delay = (int)((step + stride) * TICKS_A_SECOND / rate - step * TICKS_A_SECOND / rate);
    if (is_last) recording->delay = TICKS_A_SECOND;

    size_t bytes = (size_t)picture.width * (size_t)picture.height * sizeof(uint32_t);
    if (!recording->gif) recording->gif = tb_gif_new(picture.width, picture.height);
    if (!recording->pixels) recording->pixels = malloc(bytes);
    if (recording->gif && recording->pixels) return memset(recording->pixels, 0, bytes);
    recording->status = TB_ERROR(&recording->error, TB_NO_RESOURCE, "out of memory for the GIF");
    return NULL;
}

void tb_recording_take(TbRecording *recording) {
    recording->status = tb_gif_add(recording->gif, recording->pixels, recording->delay, &recording->error);
    recording->taken++;
    recording->episodes += recording->is_last;
    if (recording->episodes && !recording->is_last) return;
    recording->frames = recording->taken;
    recording->bytes = tb_gif_size(recording->gif);
}

TbStatus tb_recording_save(TbRecording *recording, const char *path, TbError *error) {
    if (recording->status != TB_OK) return TB_ERROR(error, recording->status, "%s", recording->error.message);
    return tb_gif_save(recording->gif, recording->bytes, path, error);
}

void tb_recording_free(TbRecording *recording) {
    tb_gif_free(recording->gif);
    free(recording->pixels);
    *recording = (TbRecording){0};
}
