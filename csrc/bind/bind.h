/* What the files of the _core module share. */
#ifndef LT_BIND_H
#define LT_BIND_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL locotune_numpy_api
#ifndef LT_IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include <stdbool.h>

PyObject *lt_py_backends(PyObject *module, PyObject *unused);
PyObject *lt_py_describe(PyObject *module, PyObject *args);
PyObject *lt_py_describe_law(PyObject *module, PyObject *args);
PyObject *lt_py_check_law(PyObject *module, PyObject *args);
PyObject *lt_py_run(PyObject *module, PyObject *args);
PyObject *lt_py_track_poses(PyObject *module, PyObject *args);
PyObject *lt_py_track_changes(PyObject *module, PyObject *args);
PyObject *lt_py_aim_rows(PyObject *module, PyObject *args);

typedef PyObject *(*lt_row_builder)(const void *rows, int i);

PyObject *lt_build_tuple(const void *rows, int count, lt_row_builder build);

#define LT_ANY_SIZE (-1)

/* Borrow `object` as a native, aligned array with these `flags` and this shape. Python does all
 * converting; this only makes sure that C reads and writes what it expects. NULL on an error. */
PyArrayObject *lt_borrow_array(PyObject *object, const char *name, int type, int flags, int ndim,
                               const npy_intp *shape);

#endif
