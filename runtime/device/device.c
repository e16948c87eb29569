/* What all devices share. */
#include "device.h"

#include <tabula/number.h>

#include "envs/inputs.h"
#include "program/values.h"

TbSpan tb_readback_span(const TbProgram *program) {
    size_t start = SIZE_MAX, end = 0;
    TB_EACH_BUFFER(buffer, program) {
        if (!tb_is_read_back(buffer->role)) continue;
        if (buffer->offset < start) start = buffer->offset;
        if (buffer->offset + buffer->bytes > end) end = buffer->offset + buffer->bytes;
    }
    return end ? (TbSpan){start, end - start} : (TbSpan){0};
}

TbStatus tb_fetch_env_inputs(TbDevice *device, TbError *error) {
    if (!device->env_inputs) return TB_OK;
    return device->methods->read(device, tb_buffer_span(device->env_inputs), tb_env_inputs, error);
}

TbPath tb_largest_buffer(const TbDevice *device) {
    const TbBufferDesc *largest = device->program->buffers, *buffer = NULL;
    for (int i = 0; (buffer = tb_buffer_at(device->program, device->plan, i)); i++)
        if (buffer->bytes > largest->bytes && !(tb_only_trains(buffer) && device->ignores_bulk)) largest = buffer;
    TbPath line = largest->line ? tb_path(" (%s)", tb_line_of(largest).text) : (TbPath){""};
    return tb_path("the largest buffer is '%s'%s, with %s", largest->name, line.text,
                   tb_show_bytes((double)largest->bytes).text);
}
