/* libFuzzer target: the harness's .npy reader. */
#include "npy.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *file = fmemopen((void *)data, size, "rb");
    if (!file)
        return 0;
    sbdm_output_t array;
    if (!npy_read(file, &array)) {
        /* At most, a byte becomes a float. */
        if ((size_t)(array.rows * array.columns) * npy_element_size(array.type) >
            sizeof(float) * size)
            abort();
        free(array.data);
    }
    (void)fclose(file);
    return 0;
}
