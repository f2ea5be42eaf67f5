/* Tell Python what the interpreter of laws takes, and check a program for it. */
#include "bind/bind.h"

#include "engine/stepper.h"
#include "laws/ports.h"

static const law_ports *find_ports(const char *name)
{
    for (const law_ports *const *ports = law_all_ports; *ports; ports++) {
        if (strcmp((*ports)->name, name) == 0) {
            return *ports;
        }
    }
    PyErr_Format(PyExc_ValueError, "there is no kind of law named %s", name);
    return NULL;
}

static PyObject *operation_row(const void *rows, int i)
{
    return PyUnicode_FromString(((const law_operation_info *)rows)[i].name);
}

static PyObject *port_row(const void *rows, int i)
{
    const law_port *port = (const law_port *)rows + i;
    return Py_BuildValue("siI", port->name, port->width, port->parts);
}

PyObject *lt_py_describe_law(PyObject *module, PyObject *args)
{
    (void)module;
    const char *name;
    const law_ports *ports = PyArg_ParseTuple(args, "s", &name) ? find_ports(name) : NULL;
    if (!ports) {
        return NULL;
    }
    return Py_BuildValue("NNN(iii)",
                         lt_build_tuple(law_operations, LAW_OPERATION_COUNT, operation_row),
                         lt_build_tuple(ports->inputs, ports->input_count, port_row),
                         lt_build_tuple(ports->outputs, ports->output_count, port_row),
                         LAW_MOST_INSTRUCTIONS, LAW_MOST_REGISTERS, LAW_MOST_STATE);
}

PyObject *lt_py_check_law(PyObject *module, PyObject *args)
{
    (void)module;
    const char *name;
    PyObject *object;
    int parameters;
    const law_ports *ports =
        PyArg_ParseTuple(args, "sOi", &name, &object, &parameters) ? find_ports(name) : NULL;
    npy_intp shape[] = {LT_ANY_SIZE, LAW_COLUMNS};
    PyArrayObject *program =
        ports ? lt_borrow_array(object, "program", NPY_INT64, NPY_ARRAY_C_CONTIGUOUS, 2, shape)
              : NULL;
    if (!program) {
        return NULL;
    }
    law_layout layout;
    size_t place;
    const char *fault = law_check(PyArray_DATA(program), (size_t)PyArray_DIM(program, 0), ports,
                                  parameters, &layout, &place);
    if (fault) {
        return PyErr_Format(PyExc_ValueError, "instruction %zu of the program %s", place, fault);
    }
    return Py_NewRef(Py_None);
}
