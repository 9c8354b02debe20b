"""Cuts solids with Manifold. It reads what to cut, and then answers one request a line."""

import json
import resource
import sys

from manifold3d import Manifold, OpType


def operands(solids):
    match solids:
        case {"Plate": {"size": size, "holes": holes, "radius": radius, "segments": segments}}:
            drill = Manifold.cylinder(2 * size[1], radius, quality=segments, center=True)
            drill = drill.rotate((90, 0, 0))
            return [Manifold.cube(size, center=True)] + [drill.translate(hole) for hole in holes]
        case {"Spheres": {"triangles": triangles, "offset": offset}}:
            # Its spheres are octahedra, with each edge cut into a quarter of the segments.
            sphere = Manifold.sphere(1, 4 * round((triangles / 8) ** 0.5))
            return [sphere, sphere.translate(offset)]


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def main():
    solids, bytes_before, mesh = json.loads(input()), peak_bytes(), None
    print("null", flush=True)
    for line in sys.stdin:
        answer = None
        if json.loads(line) == "frame":
            mesh = Manifold.batch_boolean(operands(solids), OpType.Subtract).to_mesh()
        else:
            peak = peak_bytes() - bytes_before
            answer = [mesh.vert_properties.tolist(), mesh.tri_verts.flatten().tolist(), peak]
        print(json.dumps(answer), flush=True)


main()
