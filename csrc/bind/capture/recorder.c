/* The _capture module. Its functions are typed and documented in _capture.pyi. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "capture/recorder.h"

#include <stdlib.h>
#include <string.h>

#define CAPSULE "locotune._capture.Recorder"

#ifdef _WIN32
#define THIS_PROCESS NULL
#else
#define THIS_PROCESS (void *)(intptr_t)getpid()
#endif

static void destroy(PyObject *capsule)
{
    /* The child of a fork has none of the recorder's threads to stop. */
    if (PyCapsule_GetContext(capsule) == THIS_PROCESS) {
        lt_recorder_free(PyCapsule_GetPointer(capsule, CAPSULE));
    }
}

static int as_recorder(PyObject *capsule, void *recorder)
{
    return (*(lt_recorder **)recorder = PyCapsule_GetPointer(capsule, CAPSULE)) != NULL;
}

static PyObject *open_recorder(PyObject *module, PyObject *args)
{
    (void)module;
    lt_settings settings;
    long long ticks;
    if (!PyArg_ParseTuple(args, "dLiid", &settings.rate, &ticks, &settings.marker_button,
                          &settings.history, &settings.wait)) {
        return NULL;
    }
    if (settings.history < 1 || settings.marker_button >= LT_BUTTONS) {
        return PyErr_Format(PyExc_ValueError, "the history or the marker button is out of range");
    }
    settings.ticks = ticks;
    lt_recorder *recorder = lt_recorder_open(&settings);
    PyObject *capsule = recorder ? PyCapsule_New(recorder, CAPSULE, destroy) : PyErr_NoMemory();
    if (capsule) {
        PyCapsule_SetContext(capsule, THIS_PROCESS);
    } else if (recorder) {
        lt_recorder_free(recorder);
    }
    return capsule;
}

static PyObject *text(const char *bytes)
{
    return PyUnicode_DecodeUTF8(bytes ? bytes : "", bytes ? (Py_ssize_t)strlen(bytes) : 0,
                                "replace");
}

static PyObject *status(PyObject *module, PyObject *capsule)
{
    (void)module;
    static const char *const phases[] = {"connecting", "waiting", "ready", "recording", "ended"};
    lt_recorder *recorder;
    if (!as_recorder(capsule, &recorder)) {
        return NULL;
    }
    lt_status s = lt_recorder_status(recorder);
    return Py_BuildValue("{ss sz sN si sL sL sL sL sd sN}", "phase", phases[s.phase], "fault",
                         s.fault.kind, "detail", text(s.fault.detail), "disk_error", s.disk_error,
                         "samples", (long long)s.samples, "missed", (long long)s.missed, "markers",
                         (long long)s.markers, "bytes", (long long)s.bytes, "seconds", s.seconds,
                         "focused", PyBool_FromLong(s.focused));
}

static PyObject *description(PyObject *module, PyObject *capsule)
{
    (void)module;
    lt_recorder *recorder;
    if (!as_recorder(capsule, &recorder)) {
        return NULL;
    }
    if (lt_recorder_status(recorder).phase < LT_READY) {
        return PyDict_New();
    }
    const lt_description *d = lt_recorder_description(recorder);
    return Py_BuildValue(
        "{sN sN sN sN sN sN ss sN}", "runtime", text(d->runtime), "runtime_version",
        text(d->version), "system", text(d->system), "session", text(d->session), "reference_space",
        text(d->space), "sampling", text(d->sampling), "hand_tracking",
        d->hand_tracking ? "available" : "not available", "extensions", text(d->extensions));
}

static PyObject *begin(PyObject *module, PyObject *args)
{
    (void)module;
    lt_recorder *recorder;
    Py_ssize_t journal, reserve, size;
    const char *metadata;
    if (!PyArg_ParseTuple(args, "O&nny#", as_recorder, &recorder, &journal, &reserve, &metadata,
                          &size)) {
        return NULL;
    }
    return PyBool_FromLong(lt_recorder_begin(recorder, journal, reserve, metadata, (size_t)size));
}

static PyObject *mark(PyObject *module, PyObject *args)
{
    (void)module;
    lt_recorder *recorder;
    const char *label;
    if (!PyArg_ParseTuple(args, "O&s", as_recorder, &recorder, &label)) {
        return NULL;
    }
    return PyBool_FromLong(lt_recorder_mark(recorder, label));
}

static PyObject *latest(PyObject *module, PyObject *args)
{
    (void)module;
    lt_recorder *recorder;
    int count;
    if (!PyArg_ParseTuple(args, "O&i", as_recorder, &recorder, &count)) {
        return NULL;
    }
    lt_sample *samples = count > 0 ? malloc((size_t)count * sizeof *samples) : NULL;
    if (!samples) {
        return PyErr_NoMemory();
    }
    Py_ssize_t size = lt_recorder_latest(recorder, samples, count) * (Py_ssize_t)sizeof *samples;
    PyObject *bytes = PyByteArray_FromStringAndSize((const char *)samples, size);
    free(samples);
    return bytes;
}

static PyObject *stop(PyObject *module, PyObject *capsule)
{
    (void)module;
    lt_recorder *recorder;
    if (!as_recorder(capsule, &recorder)) {
        return NULL;
    }
    PyThreadState *python = PyEval_SaveThread();
    lt_recorder_stop(recorder);
    PyEval_RestoreThread(python);
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {
    {"open", open_recorder, METH_VARARGS, NULL},
    {"status", status, METH_O, NULL},
    {"description", description, METH_O, NULL},
    {"begin", begin, METH_VARARGS, NULL},
    {"mark", mark, METH_VARARGS, NULL},
    {"latest", latest, METH_VARARGS, NULL},
    {"stop", stop, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "locotune._capture", .m_doc = "The OpenXR recorder.",
    .m_size = -1,          .m_methods = functions,
};

PyMODINIT_FUNC PyInit__capture(void) { return PyModule_Create(&definition); }
