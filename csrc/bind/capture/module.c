#include "bind/capture/bind.h"

#include "capture/journal.h"
#include "capture/record.h"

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
    return Py_BuildValue("sCnNss", column->name, column->type, (Py_ssize_t)column->offset, dims,
                         column->unit, column->doc);
}

static PyObject *columns(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    PyObject *list = PyList_New(lt_sample_columns.count);
    for (int i = 0; list && i < lt_sample_columns.count; i++) {
        PyObject *column = describe_column(&lt_sample_columns.columns[i]);
        if (!column || PyList_SetItem(list, i, column) < 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

static PyMethodDef functions[] = {
    {"columns", columns, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "locotune._capture",
    .m_doc = "The OpenXR recorder, its journal and its HDF5 writer.",
    .m_size = -1,
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__capture(void)
{
    lt_journal_init();
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddFunctions(module, lt_recorder_functions) < 0 ||
                   PyModule_AddFunctions(module, lt_journal_functions) < 0 ||
                   PyModule_AddIntConstant(module, "SAMPLE_BYTES", sizeof(lt_sample)) < 0 ||
                   PyModule_AddIntConstant(module, "LABEL_BYTES", LT_DETAIL_BYTES - 1) < 0)) {
        Py_CLEAR(module);
    }
    return module;
}
