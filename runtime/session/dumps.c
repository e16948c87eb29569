/* Writes what a spec dumps, as a safetensors file for each iteration. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/files.h>
#include <tabula/safetensors.h>

#include "device/device.h"
#include "session.h"

/* A buffer is filled with this before each iteration, so it is still there where a phase or a condition kept a line
 * from running. As a float it is about -1.7e38. */
enum { UNWRITTEN = 0xfe };

static bool is_written(const unsigned char *bytes, size_t size) {
    while (size && bytes[size - 1] == UNWRITTEN) size--;
    return size > 0;
}

/* Reads the buffer to `*end` in `data`, less the times that its line did not run, and moves that on. */
static TbStatus add_tensor(TbDevice *device, const TbBufferDesc *buffer, json_t *header, unsigned char *data,
                           size_t *end, TbError *error) {
    int64_t shape[TB_BUFFER_RANK], times = buffer->repeats ? buffer->shape[0] : 1, ran = 0;
    size_t start = *end, each = buffer->bytes / (size_t)times;
    TB_TRY(device->methods->read(device, tb_buffer_span(buffer), data + start, error));
    for (const unsigned char *part = data + start; part < data + start + buffer->bytes; part += each) {
        if (!is_written(part, each)) continue;
        memmove(data + *end, part, each);
        *end += each;
        ran++;
    }
    memcpy(shape, buffer->shape, sizeof shape);
    if (buffer->repeats) shape[0] = ran;
    if (ran)
        tb_json_set(header, buffer->name + strlen(TB_DUMP_PREFIX),
                    tb_tensor_entry(tb_dtype_name(buffer->dtype), shape, buffer->rank, start, *end - start));
    return TB_OK;
}

static TbStatus write_file(const char *path, const char *header, const unsigned char *data, size_t size,
                           TbError *error) {
    TbDraft draft;
    TB_TRY(tb_tensors_begin(&draft, path, header, TB_WRITE_PLAIN, error));
    fwrite(data, 1, size, draft.stream);
    return tb_draft_commit(&draft, error);
}

/* Of the latest iteration to be launched. One that dumped nothing has no file. */
static TbStatus write_dumps(const TbSession *session, const char *folder, TbError *error) {
    size_t room = 1, size = 0;
    TB_EACH_BUFFER(buffer, session->program) room += buffer->role == TB_ROLE_DUMP ? buffer->bytes : 0;
    unsigned char *data = malloc(room);
    json_t *header = json_object();
    TbStatus status = data && header ? TB_OK : TB_ERROR(error, TB_NO_RESOURCE, "not enough memory for the dumps");
    TB_EACH_BUFFER(buffer, session->program)
        if (status == TB_OK && buffer->role == TB_ROLE_DUMP)
            status = add_tensor(session->device, buffer, header, data, &size, error);
    char *text = tb_json_dump(header, JSON_COMPACT);
    TbPath path = tb_path("%s/%08" PRId64 ".safetensors", folder, session->iteration + session->pending);
    if (status == TB_OK && size) status = write_file(path.text, text, data, size, error);
    free(text);
    free(data);
    return status;
}

TbStatus tb_session_launch_dumping(TbSession *session, const char *folder, TbError *error) {
    TbDevice *device = session->device;
    TB_EACH_BUFFER(buffer, session->program)
        if (buffer->role == TB_ROLE_DUMP)
            TB_TRY(device->methods->fill(device, tb_buffer_span(buffer), UNWRITTEN, error));
    TB_TRY(tb_session_launch(session, 1, error));
    return TB_ON_LEAD(write_dumps(session, folder, error), error);
}
