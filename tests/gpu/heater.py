"""Drives an NVIDIA GPU into its power cap with matrix products, so that it lowers its own clock."""

from __future__ import annotations

import ctypes
import glob
import os
import random
import sys
import time
from ctypes import byref, c_float, c_int, c_size_t, c_uint64, c_void_p

from figures import Failure

SIDE = 8192  # one product takes 1.5 ms on an H100
MATRIX_BYTES = 2 * SIDE * SIDE
CUDA_R_16BF, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT = 14, 68, -1


def find_cublas() -> ctypes.CDLL:
    """Takes it from the CUDA toolkit, from the wheel that PyTorch brings, or from the system."""
    folders = [os.path.join(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "lib64")]
    folders += [os.path.join(folder, "nvidia/*/lib") for folder in sys.path]
    paths = [path for folder in folders for path in glob.glob(f"{folder}/libcublas.so.*")]
    for path in [*paths, "libcublas.so.13", "libcublas.so.12"]:
        try:
            return ctypes.CDLL(path)
        except OSError:
            continue
    raise Failure("the load needs cuBLAS; install the CUDA toolkit, or set CUDA_HOME")


def call(library: ctypes.CDLL, name: str, *arguments: object) -> None:
    if status := getattr(library, name)(*arguments):
        raise Failure(f"{name} failed with status {status}")


def random_matrix(seed: int) -> bytes:
    """Gives bfloat16 values of either sign, from 0.125 to 2. Zeros would draw far less power."""
    data = bytearray(random.Random(seed).randbytes(MATRIX_BYTES))
    data[1::2] = data[1::2].translate(bytes(byte & 0x81 | 0x3E for byte in range(256)))
    return bytes(data)


class Heater:
    """Works on CUDA's first device. Use it from the thread that made it."""

    def __init__(self) -> None:
        try:
            self.cuda = ctypes.CDLL("libcuda.so.1")
        except OSError as error:
            raise Failure(f"the load needs NVIDIA's driver: {error}") from error
        self.cublas = find_cublas()
        device, context, self.handle = c_int(), c_void_p(), c_void_p()
        call(self.cuda, "cuInit", 0)
        call(self.cuda, "cuDeviceGet", byref(device), 0)
        call(self.cuda, "cuDevicePrimaryCtxRetain", byref(context), device)
        call(self.cuda, "cuCtxSetCurrent", context)
        call(self.cublas, "cublasCreate_v2", byref(self.handle))
        self.matrices = [self.upload(random_matrix(seed)) for seed in range(3)]
        self.multiply()  # loads the kernel

    def upload(self, data: bytes) -> c_uint64:
        address = c_uint64()
        call(self.cuda, "cuMemAlloc_v2", byref(address), c_size_t(len(data)))
        call(self.cuda, "cuMemcpyHtoD_v2", address, data, c_size_t(len(data)))
        return address

    def multiply(self) -> None:
        a, b, product = ((matrix, CUDA_R_16BF, SIDE) for matrix in self.matrices)
        call(self.cublas, "cublasGemmEx", self.handle, 1, 0, SIDE, SIDE, SIDE,
             byref(c_float(1)), *a, *b, byref(c_float(0)), *product,
             CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT)
        call(self.cuda, "cuCtxSynchronize")

    def heat(self, seconds: float) -> None:
        """Keeps the GPU busy for at least this long, and leaves it idle."""
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            self.multiply()
