"""A program that uses HIP as its arguments say: hip_user.py LIBAMDHIP64 STEP[=VALUE]...

Each step is a method of Program. A step that HIP refuses ends the program with 3, unless it starts with "try-".
"""

import contextlib
import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path


class Program:
    def __init__(self, library: str) -> None:
        # The fixtures' libraries name no HIP of their own.
        self.hip = ctypes.CDLL(library, ctypes.RTLD_GLOBAL)
        self.module = ctypes.c_void_p()

    def start(self) -> int:
        return int(self.hip.hipGetDeviceCount(ctypes.byref(ctypes.c_int())))

    def device(self, number: str) -> int:
        return int(self.hip.hipSetDevice(int(number)))

    def open(self, path: str) -> None:
        ctypes.CDLL(path)

    def attempt(self, path: str) -> None:
        with contextlib.suppress(OSError):
            self.open(path)

    def launch(self, path: str) -> int:
        return int(ctypes.CDLL(path).run())

    def image(self, path: str) -> int:
        self.bytes = Path(path).read_bytes() + bytes(1 << 16)
        return int(self.hip.hipModuleLoadData(ctypes.byref(self.module), self.bytes))

    def file(self, path: str) -> int:
        return int(self.hip.hipModuleLoad(ctypes.byref(self.module), path.encode()))

    def kernel(self, call: str) -> int:
        """NAME or NAME,THREADS: looks it up in the last module, and launches it."""
        name, _, threads = call.partition(",")
        function, values = ctypes.c_void_p(), ctypes.c_void_p()
        arguments = (ctypes.c_void_p * 1)(ctypes.addressof(values))
        error = self.hip.hipModuleGetFunction(ctypes.byref(function), self.module, name.encode())
        sizes = (1, 1, 1, int(threads or 1), 1, 1)
        return int(error or self.hip.hipModuleLaunchKernel(function, *sizes, 0, None, arguments, None))

    def work(self) -> int:
        """Makes a stream, a large allocation and copies, launches in the last module, and waits for it all."""
        stream, memory = ctypes.c_void_p(), ctypes.c_void_p()
        host = ctypes.create_string_buffer(4 << 20)
        size, to_device, to_host = ctypes.c_size_t(len(host)), 1, 2
        return int(
            self.hip.hipStreamCreate(ctypes.byref(stream))
            or self.hip.hipMalloc(ctypes.byref(memory), ctypes.c_size_t(2 << 30))
            or self.hip.hipMemcpyAsync(memory, host, size, to_device, stream)
            or self.kernel("scale")
            or self.hip.hipMemcpy(host, memory, size, to_host)
            or self.hip.hipStreamSynchronize(stream)
            or self.hip.hipFree(memory)
        )

    def pool(self) -> int:
        stream, memory = ctypes.c_void_p(), ctypes.c_void_p()
        return int(
            self.hip.hipStreamCreate(ctypes.byref(stream))
            or self.hip.hipMallocAsync(ctypes.byref(memory), ctypes.c_size_t(1 << 24), stream)
            or self.hip.hipFreeAsync(memory, stream)
        )

    def cooperate(self, name: str) -> int:
        """Launches the last module's kernel of that name as a cooperative one, where HIP has the call for it."""
        function, values = ctypes.c_void_p(), ctypes.c_void_p()
        arguments = (ctypes.c_void_p * 1)(ctypes.addressof(values))
        error = self.hip.hipModuleGetFunction(ctypes.byref(function), self.module, name.encode())
        if error or not hasattr(self.hip, "hipModuleLaunchCooperativeKernel"):
            return int(error)
        return int(self.hip.hipModuleLaunchCooperativeKernel(function, *[1] * 6, 0, None, arguments))

    def threads(self, count: str) -> int:
        errors: list[int] = []
        threads = [threading.Thread(target=lambda: errors.append(self.work())) for _ in range(int(count))]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        return max(errors)

    def fork(self) -> None:
        """The child takes the remaining steps, and the parent ends with 0 whatever becomes of it."""
        if os.fork() != 0:
            os.wait()
            os._exit(0)

    def read(self, path: str) -> int:
        """As Tensile opens its files, through the C library's streams."""
        fopen = ctypes.CDLL(None).fopen
        fopen.restype = ctypes.c_void_p
        return int(fopen(path.encode(), b"r") is None)

    def set(self, assignment: str) -> None:
        name, value = assignment.split("=", 1)
        os.environ[name] = value

    def say(self, text: str) -> None:
        print(text, flush=True)

    def serve(self) -> None:
        time.sleep(600)

    def abort(self) -> None:
        os.abort()

    def exit(self, status: str) -> None:
        sys.exit(int(status))


if __name__ == "__main__":
    program = Program(sys.argv[1])
    for word in sys.argv[2:]:
        name, *value = word.split("=", 1)
        step: Callable[..., int | None] = getattr(program, name.removeprefix("try-"))
        if step(*value) and not name.startswith("try-"):
            sys.exit(3)
