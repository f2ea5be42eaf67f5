/* The _core module. Its functions are typed and documented in _core.pyi. */
#define LT_IMPORTS_NUMPY
#include "bind/bind.h"

#include "engine/pool.h"

PyArrayObject *lt_borrow_array(PyObject *object, const char *name, int type, int flags, int ndim,
                               const npy_intp *shape)
{
    PyArrayObject *array = (PyArrayObject *)object;
    bool fits = PyArray_Check(object) && PyArray_EquivTypenums(PyArray_TYPE(array), type) &&
                PyArray_ISNOTSWAPPED(array) && PyArray_CHKFLAGS(array, flags | NPY_ARRAY_ALIGNED) &&
                PyArray_NDIM(array) == ndim;
    for (int i = 0; fits && i < ndim; i++) {
        fits = shape[i] == LT_ANY_SIZE || shape[i] == PyArray_DIM(array, i);
    }
    if (!fits) {
        PyErr_Format(PyExc_TypeError, "%s is not an array of the right type, shape and layout",
                     name);
        return NULL;
    }
    return array;
}

static PyMethodDef functions[] = {
    {"backends", lt_py_backends, METH_NOARGS, NULL},
    {"describe", lt_py_describe, METH_VARARGS, NULL},
    {"describe_law", lt_py_describe_law, METH_VARARGS, NULL},
    {"check_law", lt_py_check_law, METH_VARARGS, NULL},
    {"run", lt_py_run, METH_VARARGS, NULL},
    {"track_poses", lt_py_track_poses, METH_VARARGS, NULL},
    {"track_changes", lt_py_track_changes, METH_VARARGS, NULL},
    {"aim_rows", lt_py_aim_rows, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "locotune._core",
    .m_doc = "The batch engine and its steppers.",
    .m_size = -1,
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__core(void)
{
    import_array();
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddIntConstant(module, "MAX_THREADS", LT_MAX_THREADS) < 0) {
        Py_CLEAR(module);
    }
    return module;
}
