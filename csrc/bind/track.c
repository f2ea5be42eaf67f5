/* Resampling and aims, for Python. */
#include "bind/bind.h"

#include "motion/aim.h"
#include "motion/track.h"

/* `versions` is 0 unless it is a stack, and `columns` 0 unless it has several. */
static bool read_strided(PyObject *object, const char *name, int type, npy_intp versions,
                         npy_intp rows, int columns, lt_strided *out)
{
    const npy_intp shape[] = {versions, rows, columns};
    int is_stack = versions > 0;
    PyArrayObject *array =
        lt_borrow_array(object, name, type, 0, is_stack + 1 + (columns > 0), shape + !is_stack);
    if (array) {
        *out = (lt_strided){PyArray_DATA(array), PyArray_STRIDE(array, is_stack),
                            columns ? PyArray_STRIDE(array, is_stack + 1) : 0,
                            is_stack ? PyArray_STRIDE(array, 0) : 0};
    }
    return array != NULL;
}

/* A converter for PyArg_ParseTuple, from (time, position, rotation, tracked). */
static int read_track(PyObject *tuple, void *out)
{
    lt_track *track = out;
    PyObject *time, *position, *rotation, *tracked;
    if (!PyArg_ParseTuple(tuple, "OOOO", &time, &position, &rotation, &tracked) ||
        !read_strided(time, "time", NPY_FLOAT64, 0, LT_ANY_SIZE, 0, &track->time)) {
        return 0;
    }
    npy_intp rows = PyArray_DIM((PyArrayObject *)time, 0);
    if (rows == 0) {
        PyErr_SetString(PyExc_ValueError, "a track needs at least one sample");
        return 0;
    }
    bool is_stack = PyArray_Check(position) && PyArray_NDIM((PyArrayObject *)position) == 3;
    npy_intp versions = is_stack ? PyArray_DIM((PyArrayObject *)position, 0) : 0;
    if (versions == 1) {
        PyErr_SetString(PyExc_ValueError, "a stack needs at least two versions");
        return 0;
    }
    track->samples = (size_t)rows;
    track->versions = is_stack ? (size_t)versions : 1;
    return read_strided(position, "position", NPY_FLOAT64, versions, rows, 3, &track->position) &&
           read_strided(rotation, "rotation", NPY_FLOAT64, versions, rows, 4, &track->rotation) &&
           read_strided(tracked, "tracked", NPY_BOOL, 0, rows, 0, &track->tracked);
}

static PyArrayObject *borrow_times(PyObject *object, npy_intp count)
{
    return lt_borrow_array(object, "times", NPY_FLOAT64, NPY_ARRAY_C_CONTIGUOUS, 1, &count);
}

/* A new pair of arrays: seven values of `type` for each time, and whether it is tracked. */
static PyObject *new_rows(const lt_track *track, npy_intp count, int type, void **values,
                          bool **tracked)
{
    npy_intp shape[] = {(npy_intp)track->versions, count, 7};
    int is_stack = track->versions > 1;
    PyObject *rows = PyArray_SimpleNew(2 + is_stack, shape + !is_stack, type);
    PyObject *flags = rows ? PyArray_SimpleNew(1, &count, NPY_BOOL) : NULL;
    if (!flags) {
        Py_XDECREF(rows);
        return NULL;
    }
    *values = PyArray_DATA((PyArrayObject *)rows);
    *tracked = PyArray_DATA((PyArrayObject *)flags);
    return Py_BuildValue("NN", rows, flags);
}

PyObject *lt_py_track_poses(PyObject *module, PyObject *args)
{
    (void)module;
    lt_track track;
    PyObject *at;
    if (!PyArg_ParseTuple(args, "O&O", read_track, &track, &at)) {
        return NULL;
    }
    PyArrayObject *times = borrow_times(at, LT_ANY_SIZE);
    void *poses;
    bool *tracked;
    PyObject *pair =
        times ? new_rows(&track, PyArray_DIM(times, 0), NPY_FLOAT64, &poses, &tracked) : NULL;
    if (pair) {
        PyThreadState *thread = PyEval_SaveThread();
        lt_track_poses(&track, PyArray_DATA(times), (size_t)PyArray_DIM(times, 0), poses, tracked);
        PyEval_RestoreThread(thread);
    }
    return pair;
}

PyObject *lt_py_track_changes(PyObject *module, PyObject *args)
{
    (void)module;
    lt_track track;
    PyObject *before, *after;
    if (!PyArg_ParseTuple(args, "O&OO", read_track, &track, &before, &after)) {
        return NULL;
    }
    PyArrayObject *from = borrow_times(before, LT_ANY_SIZE);
    PyArrayObject *to = from ? borrow_times(after, PyArray_DIM(from, 0)) : NULL;
    void *changes;
    bool *tracked;
    PyObject *pair =
        to ? new_rows(&track, PyArray_DIM(to, 0), NPY_FLOAT32, &changes, &tracked) : NULL;
    if (pair) {
        PyThreadState *thread = PyEval_SaveThread();
        lt_track_changes(&track, PyArray_DATA(from), PyArray_DATA(to), (size_t)PyArray_DIM(to, 0),
                         changes, tracked);
        PyEval_RestoreThread(thread);
    }
    return pair;
}

PyObject *lt_py_aim_rows(PyObject *module, PyObject *args)
{
    (void)module;
    PyObject *given, *centred;
    if (!PyArg_ParseTuple(args, "OO", &given, &centred)) {
        return NULL;
    }
    npy_intp shape[] = {LT_ANY_SIZE, LT_ANY_SIZE, sizeof(lt_pose) / sizeof(double)};
    PyArrayObject *poses =
        lt_borrow_array(given, "poses", NPY_FLOAT64, NPY_ARRAY_C_CONTIGUOUS, 3, shape);
    if (!poses) {
        return NULL;
    }
    npy_intp versions = PyArray_DIM(poses, 0), count = PyArray_DIM(poses, 1);
    const lt_pose *centres = NULL;
    if (centred != Py_None) {
        PyArrayObject *array =
            lt_borrow_array(centred, "centres", NPY_FLOAT64, NPY_ARRAY_C_CONTIGUOUS, 2,
                            (npy_intp[]){versions, shape[2]});
        if (!array) {
            return NULL;
        }
        centres = PyArray_DATA(array);
    }
    npy_intp sizes[] = {versions, count, sizeof(aim_row) / sizeof(float)};
    PyObject *rows = PyArray_SimpleNew(3, sizes, NPY_FLOAT32);
    if (rows) {
        const lt_pose *from = PyArray_DATA(poses);
        aim_row *to = PyArray_DATA((PyArrayObject *)rows);
        PyThreadState *thread = PyEval_SaveThread();
        for (npy_intp i = 0; i < versions; i++) {
            lt_aim_rows(from + i * count, (size_t)count, centres ? centres + i : NULL,
                        to + i * count);
        }
        PyEval_RestoreThread(thread);
    }
    return rows;
}
