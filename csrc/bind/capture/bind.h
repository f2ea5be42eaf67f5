/* The _capture module. Its functions are typed and documented in _capture.pyi. */
#ifndef LT_CAPTURE_BIND_H
#define LT_CAPTURE_BIND_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

extern PyMethodDef lt_recorder_functions[], lt_journal_functions[];

#endif
