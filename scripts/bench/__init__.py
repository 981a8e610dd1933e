"""The benchmarks behind `make bench`. Each figure is a ratio to a peer in the same run.

To add rows, list them as ROWS in a module of this folder named rows_*.py. measure.py has the
means to measure, and graphs.py writes graphs of any size.
"""
