// The Python side. Arrays come and go as bytes, as from struct.pack or numpy's tobytes.
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <cstring>
#include <stdexcept>

#include "kernels.h"

namespace {

struct Bytes {
  const char* data;
  Py_ssize_t size;

  template <typename T>
  std::vector<T> as() const {
    if (size == 0 || size % sizeof(T)) throw std::invalid_argument("an array is empty or cut short");
    std::vector<T> values(size / sizeof(T));
    std::memcpy(values.data(), data, size);
    return values;
  }
};

template <typename T>
PyObject* to_bytes(const std::vector<T>& values) {
  return PyBytes_FromStringAndSize(reinterpret_cast<const char*>(values.data()),
                                   values.size() * sizeof(T));
}

PyObject* py_warp_sum(PyObject* arguments) {
  Bytes values;
  if (!PyArg_ParseTuple(arguments, "y#", &values.data, &values.size)) return nullptr;
  return PyFloat_FromDouble(warp_sum(values.as<float>()));
}

PyObject* py_subtract_bytes(PyObject* arguments) {
  Bytes a, b;
  if (!PyArg_ParseTuple(arguments, "y#y#", &a.data, &a.size, &b.data, &b.size)) return nullptr;
  if (a.size != b.size) throw std::invalid_argument("the arrays differ in length");
  return to_bytes(subtract_bytes(a.as<uint32_t>(), b.as<uint32_t>()));
}

PyObject* py_hgemm(PyObject* arguments) {
  Bytes a, b;
  int k;
  if (!PyArg_ParseTuple(arguments, "y#y#i", &a.data, &a.size, &b.data, &b.size, &k)) return nullptr;
  const auto left = a.as<uint16_t>(), right = b.as<uint16_t>();
  if (k <= 0 || left.size() % k || right.size() % k) {
    throw std::invalid_argument("k is not the inner size of both matrices");
  }
  return to_bytes(hgemm(left, right, left.size() / k, right.size() / k, k));
}

template <PyObject* function(PyObject*)>
PyObject* raising(PyObject*, PyObject* arguments) {
  try {
    return function(arguments);
  } catch (const std::invalid_argument& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  return nullptr;
}

PyMethodDef methods[] = {
    {"warp_sum", raising<py_warp_sum>, METH_VARARGS, "warp_sum(float32s) -> float"},
    {"subtract_bytes", raising<py_subtract_bytes>, METH_VARARGS, "subtract_bytes(a, b) -> bytes"},
    {"hgemm", raising<py_hgemm>, METH_VARARGS, "hgemm(a, b, k) -> float16s of a @ b"},
    {},
};

PyModuleDef module = {
    PyModuleDef_HEAD_INIT, "hip_example", nullptr, 0, methods, nullptr, nullptr, nullptr, nullptr,
};

}  // namespace

PyMODINIT_FUNC PyInit_hip_example() { return PyModuleDef_Init(&module); }
