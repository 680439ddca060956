"""The router, its calibration and policy, and the path from a corpus to a run."""
