#include "npy.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are written as little-endian");

enum {
    MAGIC_BYTES = 6,
    MAX_HEADER = 4096,
    WRITTEN_HEADER = 118, /* ends the preamble on a multiple of 64 bytes */
};

static const char MAGIC[] = "\x93NUMPY";
static const char *const MALFORMED = "its .npy header is malformed";

/* float64 holds every integer up to this. */
static const uint64_t MAX_INTEGER = UINT64_C(1) << 53;

typedef struct {
    char kind; /* f, i, u or b */
    int size;
    bool big_endian;
    bool by_columns;
} layout_t;

size_t npy_element_size(sbdm_type_t type) {
    return type == SBDM_FLOAT32 ? sizeof(float) : sizeof(double);
}

/* The header is a Python dictionary. Gives the text of a key's value, or "". */
static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? at + 1 + strspn(at + 1, " ") : "";
}

static const char *parse_shape(const char *text, sbdm_output_t *array) {
    if (*text++ != '(')
        return MALFORMED;
    int64_t sizes[2] = {1, 1};
    for (int axis = 0; *(text += strspn(text, " ,L")) != ')'; axis++) {
        if (!isdigit((unsigned char)*text))
            return MALFORMED;
        if (axis == 2)
            return "it has more than two axes; reshape it to one point a row";
        char *end;
        sizes[axis] = strtoll(text, &end, 10);
        text = end;
    }
    array->rows = sizes[0];
    array->columns = array->stride = sizes[1];
    return sizes[0] && sizes[1] ? NULL : "it is empty";
}

static const char *parse_header(const char *header, sbdm_output_t *array, layout_t *layout) {
    const char *type = value_of(header, "descr"), *order = value_of(header, "fortran_order");
    if (strlen(type) < 5 || (strncmp(order, "True", 4) != 0 && strncmp(order, "False", 5) != 0))
        return MALFORMED;
    const int size = type[3] - '0';
    const char *sizes = type[2] == 'f' ? "248" : type[2] == 'b' ? "1" : "1248";
    if (!strchr("fiub", type[2]) || !strchr(sizes, type[3]) || type[4] != type[0])
        return "its elements are not booleans, integers or floats of up to 64 bits";
    *layout = (layout_t){type[2], size, type[1] == '>', order[0] == 'T'};
    array->type = size <= (layout->kind == 'f' ? 4 : 2) ? SBDM_FLOAT32 : SBDM_FLOAT64;
    return parse_shape(value_of(header, "shape"), array);
}

static const char *read_header(FILE *file, sbdm_output_t *array, layout_t *layout) {
    unsigned char start[MAGIC_BYTES + 2];
    if (fread(start, sizeof start, 1, file) != 1 || memcmp(start, MAGIC, MAGIC_BYTES) != 0)
        return "it is not a .npy file; write it with numpy.save";
    if (start[MAGIC_BYTES] < 1 || start[MAGIC_BYTES] > 3)
        return "its .npy version is unknown";
    uint32_t length = 0;
    char header[MAX_HEADER + 1] = {0};
    if (fread(&length, start[MAGIC_BYTES] == 1 ? 2 : 4, 1, file) != 1 || length > MAX_HEADER ||
        fread(header, length, 1, file) != 1)
        return MALFORMED;
    return parse_header(header, array, layout);
}

/* Checked before any allocation, so that a header cannot ask for more than the file holds. */
static const char *check_length(FILE *file, const sbdm_output_t *array, int size, size_t *bytes) {
    const off_t here = ftello(file);
    if (here < 0 || fseeko(file, 0, SEEK_END) != 0)
        return "it is not a regular file";
    const size_t left = (size_t)(ftello(file) - here);
    if (__builtin_mul_overflow(array->rows, array->columns, bytes) ||
        __builtin_mul_overflow(*bytes, size, bytes) || *bytes > left)
        return "it is truncated: it has less data than its shape needs";
    if (*bytes < left)
        return "it has more data than its shape needs; save one array in each file";
    return fseeko(file, here, SEEK_SET) == 0 ? NULL : "it cannot be read";
}

static float from_half(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31);
    const float fraction = (float)(bits & 1023);
    const float size = exponent == 31 ? (fraction > 0 ? NAN : INFINITY)
                       : exponent > 0 ? ldexpf(1024 + fraction, exponent - 25)
                                      : ldexpf(fraction, -24);
    return bits >> 15 ? -size : size;
}

/* Gives false for an integer that would be rounded. */
static bool convert(layout_t layout, const unsigned char *from, sbdm_type_t type, void *to) {
    uint64_t bits = 0;
    for (int byte = 0; byte < layout.size; byte++)
        bits = bits << 8 | from[layout.big_endian ? byte : layout.size - 1 - byte];
    if (layout.kind == 'f' && layout.size > 2) {
        memcpy(to, &bits, (size_t)layout.size);
        return true;
    }
    const uint64_t sign = layout.kind == 'i' ? bits & UINT64_C(1) << (8 * layout.size - 1) : 0;
    const uint64_t size = layout.kind == 'b' ? bits != 0 : sign ? 2 * sign - bits : bits;
    const double value = layout.kind == 'f' ? from_half(bits) : sign ? -(double)size : (double)size;
    if (type == SBDM_FLOAT32)
        *(float *)to = (float)value;
    else
        *(double *)to = value;
    return size <= MAX_INTEGER;
}

/* Gives the problem, or else sets array->data. */
static const char *rearrange(layout_t layout, const unsigned char *stored, sbdm_output_t *array) {
    const size_t size = npy_element_size(array->type);
    char *rows = calloc((size_t)(array->rows * array->columns), size), *to = rows;
    if (!rows)
        return "it does not fit in memory";
    bool exact = true;
    for (int64_t i = 0; i < array->rows; i++) {
        for (int64_t j = 0; j < array->columns; j++, to += size) {
            const int64_t index = layout.by_columns ? j * array->rows + i : i * array->columns + j;
            exact &= convert(layout, stored + index * layout.size, array->type, to);
        }
    }
    if (!exact) {
        free(rows);
        return "it has an integer beyond 2^53; round it with astype(float)";
    }
    array->data = rows;
    return NULL;
}

const char *npy_read(FILE *file, sbdm_output_t *array) {
    *array = (sbdm_output_t){0};
    layout_t layout;
    size_t bytes = 0;
    const char *problem = read_header(file, array, &layout);
    if (!problem)
        problem = check_length(file, array, layout.size, &bytes);
    if (problem)
        return problem;
    unsigned char *stored = malloc(bytes);
    if (!stored)
        return "it does not fit in memory";
    if (fread(stored, bytes, 1, file) != 1) {
        problem = "it cannot be read";
    } else if (layout.kind != 'f' || layout.size == 2 || layout.big_endian || layout.by_columns) {
        problem = rearrange(layout, stored, array);
    } else {
        array->data = stored;
        return NULL;
    }
    free(stored);
    return problem;
}

bool npy_write(FILE *file, const sbdm_output_t *array, bool as_vector) {
    char columns[24] = "", header[WRITTEN_HEADER];
    if (!as_vector)
        (void)snprintf(columns, sizeof columns, " %" PRId64, array->columns);
    const size_t size = npy_element_size(array->type);
    (void)snprintf(header, sizeof header,
                   "{'descr': '<f%zu', 'fortran_order': False, 'shape': (%" PRId64 ",%s), }", size,
                   array->rows, columns);
    return fprintf(file, "%s%c%c%c%c%-*s\n", MAGIC, 1, 0, WRITTEN_HEADER, 0, WRITTEN_HEADER - 1,
                   header) > 0 &&
           fwrite(array->data, size * (size_t)(array->rows * array->columns), 1, file) == 1;
}
