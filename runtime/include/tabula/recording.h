/* A recording of one environment's episodes, which becomes a GIF. It is shown every state, and chooses its frames. */
#ifndef TABULA_RECORDING_H
#define TABULA_RECORDING_H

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
} TbRecording;

/* To be called for each state in turn, always with the same picture. `is_last` is for one that ends an episode, before
 * the reset. It gives NULL, or [height][width] black pixels to paint as 0xRRGGBB before calling tb_recording_take. */
uint32_t *tb_recording_frame(TbRecording *recording, TbPicture picture, bool is_last);
void tb_recording_take(TbRecording *recording);

/* Whether it wants no more states. It may have failed, which tb_recording_save reports. */
bool tb_recording_is_over(const TbRecording *recording);

/* An episode that `most_frames` cut short is left out, unless it is the first. Only tb_recording_free may follow. */
TbStatus tb_recording_save(TbRecording *recording, const char *path, TbError *error);
void tb_recording_free(TbRecording *recording);

#endif
