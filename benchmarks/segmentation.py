"""Segmentation of real, labelled table scenes: the Modified Object Segmentation Database.

Give the folder segmentation/mOSD/test of a clone of PointCloudLibrary/data. Needs `pypcd4`.
Each labelled object is matched to one segment, so that their F-measures add up to the most.
"""

import argparse
from pathlib import Path

import numpy as np
from pypcd4 import PointCloud
from scipy.optimize import linear_sum_assignment

from core.perception.camera import Frame
from core.perception.segmentation import least_height, segments, table_plane

_SHAPE, _STEP = (480, 640), 2  # about the size that Sayso works at
_FIRST_OBJECT = 20  # lower labels are the table's, and each object has ten for its parts
_FOUND = 0.75


def score(cloud: np.ndarray) -> dict[str, float]:
    cloud = cloud.reshape(_SHAPE)[::_STEP, ::_STEP]
    points = np.nan_to_num(np.dstack([cloud[axis] for axis in "xyz"]))
    color = np.dstack([cloud["rgba"] >> shift for shift in (16, 8, 0)]).astype(np.uint8)
    depth, seen = points[..., 2], points[..., 2] > 0
    plane = table_plane(points[seen].astype(float))
    above = seen & (points @ plane[:3] + plane[3] > least_height(float(np.median(depth[seen]))))
    found = np.zeros(depth.size, int)
    for number, pixels in enumerate(segments(above, Frame(color, depth, 0.0)), 1):
        found[pixels] = number
    labels = np.where(cloud["label"] >= _FIRST_OBJECT, cloud["label"] // 10, 0).ravel()
    objects = np.unique(labels, return_inverse=True)[1]
    shared = np.zeros((objects.max() + 1, found.max() + 1))
    np.add.at(shared, (objects, found), 1)
    sizes, found_sizes, overlap = shared.sum(axis=1)[1:], shared.sum(axis=0)[1:], shared[1:, 1:]
    measures = 2 * overlap / (sizes[:, None] + found_sizes)
    pairs = linear_sum_assignment(measures, maximize=True)
    right = overlap[pairs].sum()
    return {
        "objects' pixels that are kept clear of": overlap.sum() / sizes.sum(),
        "table's pixels that are taken for something": shared[0, 1:].sum()
        / (seen.ravel() & (labels == 0)).sum(),
        "overlap precision": right / found_sizes.sum(),
        "overlap recall": right / sizes.sum(),
        "overlap F-measure": 2 * right / (sizes.sum() + found_sizes.sum()),
        f"objects with an F-measure of {_FOUND}": np.sum(measures[pairs] >= _FOUND) / len(sizes),
        "objects of which half or more is kept clear of": np.mean(overlap.sum(axis=1) >= sizes / 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    paths = sorted(parser.parse_args().folder.glob("*.pcd"))
    clouds = (PointCloud.from_path(path).pc_data for path in paths)
    scores = [score(cloud) for cloud in clouds if cloud.size == np.prod(_SHAPE)]
    print(f"Means over {len(scores)} of {len(paths)} scenes; the rest are not stored as pictures")
    for name in scores[0]:
        print(f"{np.mean([one[name] for one in scores]):6.1%}  {name}")


if __name__ == "__main__":
    main()
