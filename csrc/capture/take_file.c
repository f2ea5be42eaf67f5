#include "capture/take_file.h"

#include <errno.h>
#include <hdf5.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_ROWS = 1024, MAX_COLUMNS = 40, LABEL_BYTES = 24 };

/* The first failure is kept. HDF5 refuses the invalid handles that follow from it, so the steps
 * between two checks need none of their own. */
typedef struct {
    hid_t file;
    int error;
} output;

static hid_t check(output *out, hid_t result)
{
    if (result < 0 && !out->error) {
        bool from_disk = errno == ENOSPC || errno == EFBIG || errno == EACCES || errno == EROFS;
        out->error = from_disk ? errno : EIO;
    }
    return result;
}

static hid_t create_type(char type, size_t text_bytes)
{
    if (type == 'S') {
        hid_t text = H5Tcopy(H5T_C_S1);
        H5Tset_size(text, text_bytes ? text_bytes : 1);
        H5Tset_cset(text, H5T_CSET_UTF8);
        H5Tset_strpad(text, H5T_STR_NULLPAD);
        return text;
    }
    if (type == '?') { /* as h5py stores a boolean */
        hid_t flag = H5Tenum_create(H5T_NATIVE_INT8);
        H5Tenum_insert(flag, "FALSE", &(int8_t){0});
        H5Tenum_insert(flag, "TRUE", &(int8_t){1});
        return flag;
    }
    return H5Tcopy(type == 'd'   ? H5T_NATIVE_DOUBLE
                   : type == 'f' ? H5T_NATIVE_FLOAT
                   : type == 'q' ? H5T_NATIVE_INT64
                                 : H5T_NATIVE_UINT8);
}

/* A scalar if `count` is 0. This closes the type. */
static void attach(output *out, hid_t owner, const char *name, hid_t type, hsize_t count,
                   const void *data)
{
    hid_t space = count ? H5Screate_simple(1, &count, NULL) : H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    check(out, H5Awrite(attribute, type, data));
    H5Aclose(attribute);
    H5Sclose(space);
    H5Tclose(type);
}

static void attach_text(output *out, hid_t owner, const char *name, const char *text)
{
    attach(out, owner, name, create_type('S', strlen(text)), 0, text);
}

typedef struct {
    int rank;
    hsize_t sizes[1 + LT_MAX_AXES];
    char names[1 + LT_MAX_AXES][LABEL_BYTES];
} shape;

static void add_dimension(shape *to, const char *name, hsize_t size)
{
    strncpy(to->names[to->rank], name, LABEL_BYTES - 1);
    to->sizes[to->rank++] = size;
}

static hid_t creation_options(hid_t kind)
{
    /* With no dates in it, the same journal always gives the same bytes. */
    hid_t options = H5Pcreate(kind);
    H5Pset_obj_track_times(options, false);
    H5Pset_attr_creation_order(options, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    return options;
}

static hid_t create_dataset(output *out, const char *name, hid_t type, const shape *of)
{
    hid_t options = creation_options(H5P_DATASET_CREATE);
    if (of->sizes[0]) {
        shape chunk = *of;
        chunk.sizes[0] = of->sizes[0] < BLOCK_ROWS ? of->sizes[0] : BLOCK_ROWS;
        H5Pset_chunk(options, chunk.rank, chunk.sizes);
        H5Pset_shuffle(options);
        H5Pset_deflate(options, 1);
        H5Pset_fletcher32(options);
    }
    hid_t space = H5Screate_simple(of->rank, of->sizes, NULL);
    hid_t dataset = H5Dcreate2(out->file, name, type, space, H5P_DEFAULT, options, H5P_DEFAULT);
    uint8_t is_coordinate = strcmp(name, of->names[0]) == 0;
    attach(out, dataset, "locotune_dims", create_type('S', LABEL_BYTES), (hsize_t)of->rank,
           of->names);
    attach(out, dataset, "locotune_coordinate", create_type('B', 0), 0, &is_coordinate);
    H5Sclose(space);
    H5Pclose(options);
    return dataset;
}

static void write_labels(output *out, const lt_axis *axis)
{
    char labels[LT_JOINTS][LABEL_BYTES] = {{0}};
    for (int i = 0; i < axis->count; i++) {
        strncpy(labels[i], axis->labels[i], LABEL_BYTES - 1);
    }
    shape of = {0};
    add_dimension(&of, axis->name, (hsize_t)axis->count);
    hid_t type = create_type('S', LABEL_BYTES);
    hid_t dataset = create_dataset(out, axis->name, type, &of);
    check(out, H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, labels));
    check(out, H5Dclose(dataset));
    H5Tclose(type);
}

/* The datasets that share a first dimension, and a block of rows on its way to them. */
typedef struct {
    const lt_columns *layout;
    hsize_t written, held;
    hid_t datasets[MAX_COLUMNS], types[MAX_COLUMNS];
    shape shapes[MAX_COLUMNS];
    char blocks[BLOCK_ROWS * sizeof(lt_sample)]; /* each column's starts at BLOCK_ROWS x offset */
} table;

static void open_table(output *out, table *t, const lt_columns *layout, int64_t rows)
{
    t->layout = layout;
    for (int i = 0; i < layout->count; i++) {
        const lt_column *column = &layout->columns[i];
        const lt_axis *axes[LT_MAX_AXES];
        add_dimension(&t->shapes[i], layout->dimension, (hsize_t)rows);
        for (int k = 0, count = lt_axes_of(column, axes); k < count; k++) {
            add_dimension(&t->shapes[i], axes[k]->name, (hsize_t)axes[k]->count);
            if (H5Lexists(out->file, axes[k]->name, H5P_DEFAULT) == 0) {
                write_labels(out, axes[k]);
            }
        }
        t->types[i] = create_type(column->type, column->bytes);
        t->datasets[i] = create_dataset(out, column->name, t->types[i], &t->shapes[i]);
        attach_text(out, t->datasets[i], "long_name", column->doc);
        if (*column->unit) {
            attach_text(out, t->datasets[i], "units", column->unit);
        }
    }
}

static void write_block(output *out, table *t)
{
    for (int i = 0; t->held && !out->error && i < t->layout->count; i++) {
        shape block = t->shapes[i];
        hsize_t start[1 + LT_MAX_AXES] = {t->written};
        block.sizes[0] = t->held;
        hid_t from = H5Screate_simple(block.rank, block.sizes, NULL);
        hid_t to = H5Dget_space(t->datasets[i]);
        H5Sselect_hyperslab(to, H5S_SELECT_SET, start, NULL, block.sizes, NULL);
        check(out, H5Dwrite(t->datasets[i], t->types[i], from, to, H5P_DEFAULT,
                            t->blocks + BLOCK_ROWS * t->layout->columns[i].offset));
        H5Sclose(from);
        H5Sclose(to);
    }
    t->written += t->held;
    t->held = 0;
}

static void add_row(output *out, table *t, const void *row, const lt_take_job *job)
{
    for (int i = 0; i < t->layout->count; i++) {
        const lt_column *column = &t->layout->columns[i];
        memcpy(t->blocks + BLOCK_ROWS * column->offset + t->held * column->bytes,
               (const char *)row + column->offset, column->bytes);
    }
    if (++t->held == BLOCK_ROWS) {
        write_block(out, t);
        if (!out->error && !job->keep_going(job->context)) {
            out->error = EINTR;
        }
    }
}

static void close_table(output *out, table *t)
{
    write_block(out, t);
    for (int i = 0; i < t->layout->count; i++) {
        check(out, H5Dclose(t->datasets[i]));
        H5Tclose(t->types[i]);
    }
    /* Rows that were counted and not written would read as zeros. */
    if (!out->error && t->written != t->shapes[0].sizes[0]) {
        out->error = EIO;
    }
}

typedef struct {
    table samples, events;
    lt_replay replay;
} workspace;

static void write_tables(output *out, workspace *w, const lt_take_job *job)
{
    open_table(out, &w->samples, job->with_joints ? &lt_sample_columns : &lt_body_columns,
               job->samples);
    open_table(out, &w->events, &lt_event_columns, job->events);
    lt_replay_rewind(&w->replay, job->journal);
    for (int kind; !out->error && (kind = lt_replay_next(&w->replay));) {
        if (kind == LT_SAMPLE) {
            w->replay.sample.time -= job->first_time;
            add_row(out, &w->samples, &w->replay.sample, job);
        } else if (kind == LT_EVENT) {
            w->replay.event.event_time -= job->first_time;
            add_row(out, &w->events, &w->replay.event, job);
        }
    }
    close_table(out, &w->samples);
    close_table(out, &w->events);
}

static void write_attributes(output *out, const lt_take_job *job)
{
    for (int i = 0; i < job->attribute_count; i++) {
        const lt_attribute *a = &job->attributes[i];
        if (a->type == 'S') {
            attach_text(out, out->file, a->name, a->text);
        } else {
            attach(out, out->file, a->name, create_type(a->type, 0), 0,
                   a->type == 'q' ? (const void *)&a->whole : &a->real);
        }
    }
}

static hid_t create_file(const char *path)
{
    hid_t options = creation_options(H5P_FILE_CREATE), access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_link_creation_order(options, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110);
    H5Pset_cache(access, 0, 0, 0, 1); /* each chunk is written once, whole */
    hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, options, access);
    H5Pclose(options);
    H5Pclose(access);
    return file;
}

int lt_write_take(const lt_take_job *job)
{
    workspace *w = calloc(1, sizeof *w);
    if (!w) {
        return ENOMEM;
    }
    /* After a failed write, HDF5's own clean-up at exit crashes. */
    H5dont_atexit();
    output out = {0};
    H5E_BEGIN_TRY
    {
        errno = 0;
        if (check(&out, out.file = create_file(job->path)) >= 0) {
            write_attributes(&out, job);
            write_tables(&out, w, job);
            check(&out, H5Fclose(out.file));
        }
    }
    H5E_END_TRY;
    free(w);
    return out.error;
}
