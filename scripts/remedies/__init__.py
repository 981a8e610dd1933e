"""Proves guardtree's remedies under PyTorch: `make check-remedies PYTHON=...`."""
