/* Hand the registry's tables to Python. */
#include "bind/bind.h"

#include "engine/registry.h"

PyObject *lt_build_tuple(const void *rows, int count, lt_row_builder build)
{
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *row = build(rows, i);
        if (!row || PyTuple_SetItem(tuple, i, row) < 0) {
            Py_CLEAR(tuple);
        }
    }
    return tuple;
}

static PyObject *backend_row(const void *rows, int i)
{
    const lt_backend *b = (const lt_backend *)rows + i;
    return Py_BuildValue("siN", b->name, b->steppers[0]->lanes, PyBool_FromLong(b->usable()));
}

static PyObject *param_row(const void *rows, int i)
{
    static const char *const kinds[] = {
        [LT_REAL] = "real", [LT_WHOLE] = "whole", [LT_SWITCH] = "switch", [LT_CHOICE] = "choice"};
    const lt_param_info *p = (const lt_param_info *)rows + i;
    return Py_BuildValue("ssdddssI", p->name, p->unit, p->preset, p->low, p->high, p->doc,
                         kinds[p->kind], p->parts);
}

static PyObject *metric_row(const void *rows, int i)
{
    const lt_metric_info *m = (const lt_metric_info *)rows + i;
    return Py_BuildValue("ssIsN", m->name, m->unit, m->parts, m->doc,
                         PyBool_FromLong(m->is_signed));
}

static PyObject *trace_row(const void *rows, int i)
{
    const lt_trace_info *t = (const lt_trace_info *)rows + i;
    return Py_BuildValue("ssis", t->name, t->unit, t->width, t->doc);
}

static PyObject *field_row(const void *rows, int i);

static PyObject *build_fields(const lt_field *fields)
{
    int count = 0;
    while (fields && fields[count].name) {
        count++;
    }
    return lt_build_tuple(fields, count, field_row);
}

static PyObject *field_row(const void *rows, int i)
{
    const lt_field *f = (const lt_field *)rows + i;
    return Py_BuildValue("snN", f->name, (Py_ssize_t)f->size, build_fields(f->fields));
}

static PyObject *table_row(const void *rows, int i)
{
    const lt_table_info *t = (const lt_table_info *)rows + i;
    return Py_BuildValue("ssiN", t->name, t->dtype, t->columns, build_fields(t->fields));
}

PyObject *lt_py_backends(PyObject *module, PyObject *unused)
{
    (void)module;
    (void)unused;
    int count = 0;
    while (lt_backends[count].name) {
        count++;
    }
    return lt_build_tuple(lt_backends, count, backend_row);
}

PyObject *lt_py_describe(PyObject *module, PyObject *args)
{
    (void)module;
    const char *name;
    if (!PyArg_ParseTuple(args, "s", &name)) {
        return NULL;
    }
    /* In the scalar build a vector is one float, so a row has the size that Python gives it. */
    const lt_stepper *s = lt_find_stepper("scalar", name);
    if (!s) {
        return PyErr_Format(PyExc_ValueError, "there is no stepper named %s", name);
    }
    return Py_BuildValue("NNNN", lt_build_tuple(s->params, s->param_count, param_row),
                         lt_build_tuple(s->metrics, s->metric_count, metric_row),
                         lt_build_tuple(s->traces, s->trace_count, trace_row),
                         lt_build_tuple(s->tables, s->table_count, table_row));
}
