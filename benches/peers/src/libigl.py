"""Serves libigl's fast winding numbers over pipes. See libigl.rs."""

import sys

import igl
import numpy


def count():
    return int.from_bytes(sys.stdin.buffer.read(4), sys.byteorder)


def rows(given, wanted):
    return numpy.frombuffer(sys.stdin.buffer.read(12 * count()), given).reshape(-1, 3).astype(wanted)


vertices, triangles, points = rows("f4", "f8"), rows("u4", "i8"), rows("f4", "f8")
while first := count():
    numbers = igl.fast_winding_number(vertices, triangles, points[:first])
    sys.stdout.buffer.write(numbers.astype("f4").tobytes())
    sys.stdout.buffer.flush()
