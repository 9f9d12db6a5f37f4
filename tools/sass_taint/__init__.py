"""Static taint analysis of compiled GPU code. docs/gpu-taint.md describes the method."""
