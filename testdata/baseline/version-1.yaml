version: 1
recompiles: 1
causes:
- {function: "clip", source: "x", changed: "size"}
graph_breaks:
- {file: "branch.py", code: "if y.sum() > 10:"}
failures:
- {function: "running_total"}
