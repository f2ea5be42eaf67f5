/* Turn Python's arrays into a batch, and run it without the GIL. */
#include "bind/bind.h"

#include "engine/pool.h"
#include "engine/registry.h"

#define READS NPY_ARRAY_C_CONTIGUOUS
#define WRITES (NPY_ARRAY_C_CONTIGUOUS | NPY_ARRAY_WRITEABLE)

static bool has_length(PyObject *tuple, int length, const char *name)
{
    if (PyTuple_Size(tuple) != length) {
        PyErr_Format(PyExc_ValueError, "the stepper takes %d %s", length, name);
        return false;
    }
    return true;
}

static bool read_params(lt_batch *batch, PyObject *params)
{
    for (int i = 0; i < batch->stepper->param_count; i++) {
        PyObject *item = PyTuple_GetItem(params, i);
        bool shared = PyArray_Check(item) && PyArray_NDIM((PyArrayObject *)item) == 0;
        PyArrayObject *array = lt_borrow_array(item, batch->stepper->params[i].name, NPY_FLOAT64,
                                               READS, !shared, (npy_intp[]){(npy_intp)batch->sets});
        if (!array) {
            return false;
        }
        batch->params[i] = (lt_column){PyArray_DATA(array), !shared};
    }
    return true;
}

static int type_named(const char *dtype)
{
    if (strcmp(dtype, "int64") == 0) {
        return NPY_INT64;
    }
    return strcmp(dtype, "float32") == 0 ? NPY_FLOAT32 : NPY_FLOAT64;
}

/* Sets `versions` to how many there are, which holds for all stacks. */
static bool read_tables(lt_batch *batch, PyObject *tables, npy_intp *versions)
{
    for (int i = 0; i < batch->stepper->table_count; i++) {
        const lt_table_info *info = &batch->stepper->tables[i];
        PyObject *item = PyTuple_GetItem(tables, i);
        bool is_stack = PyArray_Check(item) && PyArray_NDIM((PyArrayObject *)item) == 3;
        const npy_intp shape[] = {*versions, LT_ANY_SIZE, info->columns};
        PyArrayObject *array = lt_borrow_array(item, info->name, type_named(info->dtype), READS,
                                               2 + is_stack, shape + !is_stack);
        if (!array) {
            return false;
        }
        *versions = is_stack ? PyArray_DIM(array, 0) : *versions;
        batch->tables[i] =
            (lt_table){PyArray_DATA(array), (size_t)PyArray_DIM(array, is_stack), is_stack};
    }
    return true;
}

static bool read_picks(lt_batch *batch, PyObject *picks, npy_intp versions)
{
    if (versions == LT_ANY_SIZE) {
        return true;
    }
    PyArrayObject *array =
        lt_borrow_array(picks, "picks", NPY_INT64, READS, 1, (npy_intp[]){(npy_intp)batch->sets});
    if (!array) {
        return false;
    }
    batch->picks = PyArray_DATA(array);
    for (size_t set = 0; set < batch->sets; set++) {
        if (batch->picks[set] < 0 || batch->picks[set] >= versions) {
            PyErr_SetString(PyExc_ValueError, "a set picks a version that the tables lack");
            return false;
        }
    }
    return true;
}

static bool read_metrics(lt_batch *batch, PyObject *metrics)
{
    for (int i = 0; i < batch->stepper->metric_count; i++) {
        PyObject *item = PyTuple_GetItem(metrics, i);
        if (item == Py_None) {
            continue;
        }
        PyArrayObject *array = lt_borrow_array(item, batch->stepper->metrics[i].name, NPY_FLOAT64,
                                               WRITES, 1, (npy_intp[]){(npy_intp)batch->sets});
        if (!array) {
            return false;
        }
        batch->metrics[i] = PyArray_DATA(array);
    }
    return true;
}

static bool read_traces(lt_batch *batch, PyObject *traces)
{
    npy_intp rows = LT_ANY_SIZE;
    for (int i = 0; i < batch->stepper->trace_count; i++) {
        const lt_trace_info *info = &batch->stepper->traces[i];
        PyArrayObject *array =
            lt_borrow_array(PyTuple_GetItem(traces, i), info->name, NPY_FLOAT64, WRITES, 3,
                            (npy_intp[]){(npy_intp)batch->sets, rows, info->width});
        if (!array) {
            return false;
        }
        rows = PyArray_DIM(array, 1);
        batch->traces[i] = PyArray_DATA(array);
        batch->trace_rows = (size_t)rows;
    }
    return true;
}

typedef struct {
    PyThreadState *thread;
    PyObject *report;
} poll_context;

static bool poll_python(void *shared, size_t finished)
{
    poll_context *context = shared;
    PyEval_RestoreThread(context->thread);
    PyObject *result = NULL;
    if (PyErr_CheckSignals() == 0) {
        result = PyObject_CallFunction(context->report, "n", (Py_ssize_t)finished);
    }
    bool go_on = result != NULL;
    Py_XDECREF(result);
    context->thread = PyEval_SaveThread();
    return go_on;
}

PyObject *lt_py_run(PyObject *module, PyObject *args)
{
    (void)module;
    const char *name, *backend;
    int threads;
    lt_batch batch = {0};
    PyObject *params, *tables, *flags, *metrics, *traces, *report, *picks = Py_None;
    if (!PyArg_ParseTuple(args, "ssdIO!O!OO!O!iO|O", &name, &backend, &batch.rate, &batch.parts,
                          &PyTuple_Type, &params, &PyTuple_Type, &tables, &flags, &PyTuple_Type,
                          &metrics, &PyTuple_Type, &traces, &threads, &report, &picks)) {
        return NULL;
    }
    const lt_stepper *stepper = batch.stepper = lt_find_stepper(backend, name);
    if (!stepper) {
        return PyErr_Format(PyExc_ValueError, "this machine has no %s stepper for %s", name,
                            backend);
    }
    if (threads < 1 || threads > LT_MAX_THREADS) {
        return PyErr_Format(PyExc_ValueError, "threads must be from 1 to %d", LT_MAX_THREADS);
    }
    PyArrayObject *diverged =
        lt_borrow_array(flags, "diverged", NPY_BOOL, WRITES, 1, (npy_intp[]){LT_ANY_SIZE});
    if (!diverged) {
        return NULL;
    }
    batch.diverged = PyArray_DATA(diverged);
    batch.sets = (size_t)PyArray_DIM(diverged, 0);

    npy_intp versions = LT_ANY_SIZE;
    bool ready =
        has_length(params, stepper->param_count, "parameters") && read_params(&batch, params) &&
        has_length(tables, stepper->table_count, "tables") &&
        read_tables(&batch, tables, &versions) && read_picks(&batch, picks, versions) &&
        has_length(metrics, stepper->metric_count, "metrics") && read_metrics(&batch, metrics);
    if (ready && PyTuple_Size(traces) > 0) {
        ready = has_length(traces, stepper->trace_count, "traces") && read_traces(&batch, traces);
    }
    if (!ready) {
        return NULL;
    }

    poll_context context = {PyEval_SaveThread(), report};
    lt_outcome outcome = lt_run_batch(&batch, threads, poll_python, &context);
    PyEval_RestoreThread(context.thread);
    if (PyErr_Occurred()) {
        return NULL;
    }
    return outcome.finished ? Py_NewRef(Py_None)
                            : Py_BuildValue("ns", (Py_ssize_t)outcome.set, outcome.reason);
}
