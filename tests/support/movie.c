/* Lays each frame of a GIF over the ones before. */
#include "movie.h"

#include <gif_lib.h>
#include <string.h>

static TbTestFrame lay_over(GifFileType *file, int index, const uint32_t *before) {
    const SavedImage *image = &file->SavedImages[index];
    GifImageDesc place = image->ImageDesc;
    GraphicsControlBlock control;
    assert_true(DGifSavedExtensionToGCB(file, index, &control));
    assert_int_equal(control.DisposalMode, DISPOSE_DO_NOT);
    assert_true(place.Left + place.Width <= file->SWidth && place.Top + place.Height <= file->SHeight);
    size_t bytes = sizeof(uint32_t) * (size_t)file->SWidth * (size_t)file->SHeight;
    uint32_t *pixels = before ? memcpy(tb_alloc(bytes), before, bytes) : memset(tb_alloc(bytes), 0xff, bytes);
    for (int i = 0; i < place.Width * place.Height; i++) {
        if (image->RasterBits[i] == control.TransparentColor) continue;
        assert_true(image->RasterBits[i] < place.ColorMap->ColorCount);
        GifColorType colour = place.ColorMap->Colors[image->RasterBits[i]];
        pixels[(place.Top + i / place.Width) * file->SWidth + place.Left + i % place.Width] =
            (uint32_t)(colour.Red << 16 | colour.Green << 8 | colour.Blue);
    }
    return (TbTestFrame){pixels, control.DelayTime, place.Width * place.Height};
}

TbTestMovie tb_test_movie(const char *path) {
    GifFileType *file = DGifOpenFileName(path, NULL);
    if (!file || !DGifSlurp(file)) {
        fail_msg("%s is not a whole GIF", path);
        return (TbTestMovie){0};
    }
    const ExtensionBlock *first = file->SavedImages->ExtensionBlocks;
    TbTestMovie movie = {.width = file->SWidth,
                         .height = file->SHeight,
                         .loops = first && first->ByteCount == 11 && memcmp(first->Bytes, "NETSCAPE2.0", 11) == 0};
    for (int i = 0; i < file->ImageCount; i++) {
        TbTestFrame frame = lay_over(file, i, i ? movie.frames.items[i - 1].pixels : NULL);
        TB_PUSH(movie.frames, frame);
    }
    DGifCloseFile(file, NULL);
    return movie;
}
