/* What all devices share. */
#include "device.h"

#include <tabula/number.h>

#include "program/values.h"

TbPath tb_largest_buffer(const TbDevice *device) {
    const TbBufferDesc *largest = device->program->buffers, *buffer = NULL;
    for (int i = 0; (buffer = tb_buffer_at(device->program, device->plan, i)); i++)
        if (buffer->bytes > largest->bytes && !(tb_only_trains(buffer) && device->ignores_bulk)) largest = buffer;
    TbPath line = largest->line ? tb_path(" (%s)", tb_line_of(largest).text) : (TbPath){""};
    return tb_path("the largest buffer is '%s'%s, with %s", largest->name, line.text,
                   tb_show_bytes((double)largest->bytes).text);
}
