/* The _journal module, which every build has. Its functions are documented in _journal.pyi. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "capture/replay.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define CAPSULE "locotune._journal.Replay"

static PyObject *zlib_crc32;

/* Through Python's zlib, so that this module builds with no library. A failure leaves its
 * exception set, for the function that Python called to find. */
uint32_t lt_crc32(const unsigned char *data, size_t size)
{
    PyObject *crc =
        PyErr_Occurred() ? NULL : PyObject_CallFunction(zlib_crc32, "y#", data, (Py_ssize_t)size);
    uint32_t value = crc ? (uint32_t)PyLong_AsUnsignedLong(crc) : 0;
    Py_XDECREF(crc);
    return value;
}

static PyObject *labels_of(const lt_axis *axis)
{
    PyObject *labels = PyList_New(axis->count);
    for (int i = 0; labels && i < axis->count; i++) {
        PyObject *label = PyUnicode_FromString(axis->labels[i]);
        if (!label || PyList_SetItem(labels, i, label) < 0) {
            Py_CLEAR(labels);
        }
    }
    return labels;
}

static PyObject *describe_column(const lt_column *column)
{
    const lt_axis *axes[LT_MAX_AXES];
    int count = lt_axes_of(column, axes);
    PyObject *dims = PyDict_New();
    for (int i = 0; dims && i < count; i++) {
        PyObject *labels = labels_of(axes[i]);
        if (!labels || PyDict_SetItemString(dims, axes[i]->name, labels) < 0) {
            Py_CLEAR(dims);
        }
        Py_XDECREF(labels);
    }
    return Py_BuildValue("sCnnNss", column->name, column->type, (Py_ssize_t)column->offset,
                         (Py_ssize_t)column->bytes, dims, column->unit, column->doc);
}

static PyObject *describe_columns(const lt_columns *table)
{
    PyObject *list = PyList_New(table->count);
    for (int i = 0; list && i < table->count; i++) {
        PyObject *column = describe_column(&table->columns[i]);
        if (!column || PyList_SetItem(list, i, column) < 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

static PyObject *columns(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return Py_BuildValue("NN", describe_columns(&lt_sample_columns),
                         describe_columns(&lt_event_columns));
}

static PyObject *blank_sample(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    lt_sample sample;
    lt_sample_clear(&sample);
    return PyByteArray_FromStringAndSize((const char *)&sample, sizeof sample);
}

static PyObject *encode(PyObject *module, PyObject *args)
{
    (void)module;
    int kind;
    const char *payload;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(args, "iy#", &kind, &payload, &size)) {
        return NULL;
    }
    if (size > LT_MAX_PAYLOAD) {
        return PyErr_Format(PyExc_ValueError, "a record holds at most %d bytes", LT_MAX_PAYLOAD);
    }
    if (kind == LT_SAMPLE && size == sizeof(lt_sample)) {
        lt_sample sample;
        memcpy(&sample, payload, sizeof sample);
        size = (Py_ssize_t)lt_stored_bytes(&sample);
    }
    unsigned char record[LT_HEADER_BYTES + LT_MAX_PAYLOAD];
    lt_journal_encode(record, (lt_record_kind)kind, payload, (size_t)size);
    return PyErr_Occurred()
               ? NULL
               : PyBytes_FromStringAndSize((const char *)record, LT_HEADER_BYTES + size);
}

static void destroy(PyObject *capsule) { free(PyCapsule_GetPointer(capsule, CAPSULE)); }

static int as_replay(PyObject *capsule, void *replay)
{
    return (*(lt_replay **)replay = PyCapsule_GetPointer(capsule, CAPSULE)) != NULL;
}

static PyObject *open_replay(PyObject *module, PyObject *args)
{
    (void)module;
    Py_ssize_t journal;
    if (!PyArg_ParseTuple(args, "n", &journal)) {
        return NULL;
    }
    lt_replay *replay = malloc(sizeof *replay);
    PyObject *capsule = replay ? PyCapsule_New(replay, CAPSULE, destroy) : PyErr_NoMemory();
    if (capsule) {
        lt_replay_rewind(replay, journal);
    } else {
        free(replay);
    }
    return capsule;
}

static void append_event(PyObject *events, const lt_event *event)
{
    Py_ssize_t size = PyByteArray_Size(events);
    if (PyByteArray_Resize(events, size + (Py_ssize_t)sizeof *event) == 0) {
        memcpy(PyByteArray_AsString(events) + size, event, sizeof *event);
    }
}

/* Return the number of samples. */
static size_t read_into(lt_replay *replay, char *samples, size_t room, PyObject *events)
{
    size_t count = 0;
    for (int kind; count < room && (kind = lt_replay_next(replay)) && !PyErr_Occurred();) {
        if (kind == LT_SAMPLE) {
            memcpy(samples + count++ * sizeof(lt_sample), &replay->sample, sizeof(lt_sample));
        } else if (kind == LT_EVENT) {
            append_event(events, &replay->event);
        }
    }
    if (replay->reader.error && !PyErr_Occurred()) {
        errno = replay->reader.error;
        PyErr_SetFromErrno(PyExc_OSError);
    }
    return count;
}

static PyObject *read_rows(PyObject *module, PyObject *args)
{
    (void)module;
    lt_replay *replay;
    Py_buffer samples;
    PyObject *events;
    if (!PyArg_ParseTuple(args, "O&w*Y", as_replay, &replay, &samples, &events)) {
        return NULL;
    }
    size_t count = read_into(replay, samples.buf, (size_t)samples.len / sizeof(lt_sample), events);
    PyBuffer_Release(&samples);
    return PyErr_Occurred() ? NULL : PyLong_FromSize_t(count);
}

static PyObject *for_devices(const int64_t counts[LT_DEVICES])
{
    return Py_BuildValue("LLL", (long long)counts[0], (long long)counts[1], (long long)counts[2]);
}

static PyObject *totals(PyObject *module, PyObject *capsule)
{
    (void)module;
    lt_replay *replay;
    if (!as_replay(capsule, &replay)) {
        return NULL;
    }
    const lt_summary *s = &replay->summary;
    /* clang-format off */
    return Py_BuildValue("{sL sL sL sL sL sN sN sN sd sd sd sd sd sL sL si sy#}",
        "samples", (long long)s->samples,
        "with_joints", (long long)s->with_joints,
        "with_input", (long long)s->with_input,
        "missed", (long long)s->missed,
        "gaps", (long long)s->gaps,
        "tracked", for_devices(s->tracked),
        "from_palm", for_devices(s->from_palm),
        "from_grip", for_devices(s->from_grip),
        "first_time", s->first_time,
        "last_time", s->last_time,
        "longest_interval", s->longest_interval,
        "squared_intervals", s->squared_intervals,
        "unfocused", s->unfocused,
        "first_wall_clock", (long long)s->first_wall_clock,
        "damaged_bytes", (long long)replay->reader.damaged_bytes,
        "newer_version", replay->reader.newer_version,
        "metadata", replay->metadata, (Py_ssize_t)replay->metadata_size);
    /* clang-format on */
}

static PyMethodDef functions[] = {
    {"columns", columns, METH_NOARGS, NULL},
    {"blank_sample", blank_sample, METH_NOARGS, NULL},
    {"encode", encode, METH_VARARGS, NULL},
    {"replay", open_replay, METH_VARARGS, NULL},
    {"read", read_rows, METH_VARARGS, NULL},
    {"totals", totals, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "locotune._journal",
    .m_doc = "The records of a take's journal.",
    .m_size = -1,
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__journal(void)
{
    PyObject *zlib = PyImport_ImportModule("zlib");
    zlib_crc32 = zlib ? PyObject_GetAttrString(zlib, "crc32") : NULL;
    Py_XDECREF(zlib);
    PyObject *module = zlib_crc32 ? PyModule_Create(&definition) : NULL;
    if (module && (PyModule_AddIntConstant(module, "METADATA", LT_METADATA) < 0 ||
                   PyModule_AddIntConstant(module, "SAMPLE", LT_SAMPLE) < 0 ||
                   PyModule_AddIntConstant(module, "EVENT", LT_EVENT) < 0 ||
                   PyModule_AddIntConstant(module, "SAMPLE_BYTES", sizeof(lt_sample)) < 0 ||
                   PyModule_AddIntConstant(module, "BODY_BYTES", LT_BODY_BYTES) < 0 ||
                   PyModule_AddIntConstant(module, "LABEL_BYTES", LT_DETAIL_BYTES - 1) < 0)) {
        Py_CLEAR(module);
    }
    return module;
}
