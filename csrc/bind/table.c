/* The table scanner, for Python. */
#include "bind/bind.h"

#include "motion/table.h"

static void *borrow(PyObject *object, const char *name, int type, int ndim, const npy_intp *shape)
{
    PyArrayObject *array = lt_borrow_array(object, name, type, NPY_ARRAY_CARRAY, ndim, shape);
    return array ? PyArray_DATA(array) : NULL;
}

PyObject *lt_py_scan_table(PyObject *module, PyObject *args)
{
    (void)module;
    const char *text;
    Py_ssize_t size, start;
    lt_cells out;
    PyObject *values, *kinds, *starts, *counts;
    if (!PyArg_ParseTuple(args, "y#nccOOOO", &text, &size, &start, &out.separator, &out.decimal,
                          &values, &kinds, &starts, &counts) ||
        !(out.values = borrow(values, "values", NPY_FLOAT64, 3,
                              (npy_intp[]){LT_ANY_SIZE, LT_ANY_SIZE, LT_ANY_SIZE}))) {
        return NULL;
    }
    const npy_intp *shape = PyArray_DIMS((PyArrayObject *)values);
    if (!(out.kinds = borrow(kinds, "kinds", NPY_UINT8, 2, shape + 1)) ||
        !(out.starts = borrow(starts, "starts", NPY_INT64, 1, shape + 2)) ||
        !(out.counts = borrow(counts, "counts", NPY_INT64, 1, shape + 2))) {
        return NULL;
    }
    if (start < 0 || start > size || shape[0] < 1) {
        PyErr_SetString(PyExc_ValueError, "start must be within the text, and values not empty");
        return NULL;
    }
    out.planes = (size_t)shape[0];
    out.columns = (size_t)shape[1];
    out.capacity = (size_t)shape[2];
    PyThreadState *thread = PyEval_SaveThread();
    size_t rows = lt_scan_table(text, (size_t)start, (size_t)size, &out);
    PyEval_RestoreThread(thread);
    return PyLong_FromSize_t(rows);
}
