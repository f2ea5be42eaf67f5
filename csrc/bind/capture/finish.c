#include "bind/capture/bind.h"

#include "capture/take_file.h"

#include <errno.h>
#include <stdlib.h>

enum { MAX_ATTRIBUTES = 64, RECORDS_BETWEEN_CHECKS = 4096 };

/* Called without the GIL, to let Ctrl-C through. */
static bool keep_going(void *context)
{
    PyThreadState **python = context;
    PyEval_RestoreThread(*python);
    bool going = PyErr_CheckSignals() == 0;
    *python = PyEval_SaveThread();
    return going;
}

static PyObject *fail(int error)
{
    errno = error;
    return PyErr_Occurred() ? NULL : PyErr_SetFromErrno(PyExc_OSError);
}

static PyObject *for_devices(const int64_t counts[LT_DEVICES])
{
    return Py_BuildValue("LLL", (long long)counts[0], (long long)counts[1], (long long)counts[2]);
}

static PyObject *as_dict(const lt_replay *replay)
{
    const lt_summary *s = &replay->summary;
    return Py_BuildValue(
        "{sL sL sL sL sL sN sN sN sd sd sd sd sL sL si sy#}", "samples", (long long)s->samples,
        "events", (long long)s->events, "with_joints", (long long)s->with_joints, "missed",
        (long long)s->missed, "gaps", (long long)s->gaps, "tracked", for_devices(s->tracked),
        "from_palm", for_devices(s->from_palm), "from_grip", for_devices(s->from_grip),
        "first_time", s->first_time, "last_time", s->last_time, "longest_interval",
        s->longest_interval, "squared_intervals", s->squared_intervals, "first_wall_clock",
        (long long)s->first_wall_clock, "damaged_bytes", (long long)replay->reader.damaged_bytes,
        "newer_version", replay->reader.newer_version, "metadata", replay->metadata,
        (Py_ssize_t)replay->metadata_size);
}

static PyObject *scan(PyObject *module, PyObject *args)
{
    (void)module;
    Py_ssize_t journal;
    if (!PyArg_ParseTuple(args, "n", &journal)) {
        return NULL;
    }
    lt_replay *replay = malloc(sizeof *replay);
    if (!replay) {
        return PyErr_NoMemory();
    }
    PyThreadState *python = PyEval_SaveThread();
    lt_replay_rewind(replay, journal);
    for (int64_t count = 1; lt_replay_next(replay); count++) {
        if (count % RECORDS_BETWEEN_CHECKS == 0 && !keep_going(&python)) {
            replay->reader.error = EINTR;
            break;
        }
    }
    PyEval_RestoreThread(python);
    PyObject *summary = replay->reader.error ? fail(replay->reader.error) : as_dict(replay);
    free(replay);
    return summary;
}

static bool read_attribute(PyObject *pair, lt_attribute *attribute)
{
    PyObject *value;
    if (!PyArg_Parse(pair, "(sO)", &attribute->name, &value)) {
        return false;
    }
    if (PyLong_Check(value)) {
        attribute->type = 'q';
        attribute->whole = PyLong_AsLongLong(value);
    } else if (PyFloat_Check(value)) {
        attribute->type = 'd';
        attribute->real = PyFloat_AsDouble(value);
    } else {
        attribute->type = 'S';
        attribute->text = PyUnicode_AsUTF8AndSize(value, NULL);
    }
    return !PyErr_Occurred();
}

static PyObject *write_take(PyObject *module, PyObject *args)
{
    (void)module;
    lt_attribute attributes[MAX_ATTRIBUTES];
    lt_take_job job = {.attributes = attributes, .keep_going = keep_going};
    Py_ssize_t journal;
    long long samples, events;
    int with_joints;
    PyObject *pairs;
    if (!PyArg_ParseTuple(args, "nyLLdpO!", &journal, &job.path, &samples, &events, &job.first_time,
                          &with_joints, &PyTuple_Type, &pairs)) {
        return NULL;
    }
    if (PyTuple_Size(pairs) > MAX_ATTRIBUTES) {
        return PyErr_Format(PyExc_ValueError, "a take has at most %d attributes", MAX_ATTRIBUTES);
    }
    for (; job.attribute_count < PyTuple_Size(pairs); job.attribute_count++) {
        if (!read_attribute(PyTuple_GetItem(pairs, job.attribute_count),
                            &attributes[job.attribute_count])) {
            return NULL;
        }
    }
    job.journal = journal;
    job.samples = samples;
    job.events = events;
    job.with_joints = with_joints;

    PyThreadState *python = PyEval_SaveThread();
    job.context = &python;
    int error = lt_write_take(&job);
    PyEval_RestoreThread(python);
    return error ? fail(error) : Py_NewRef(Py_None);
}

PyMethodDef lt_journal_functions[] = {
    {"scan", scan, METH_VARARGS, NULL},
    {"write_take", write_take, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
