#!/bin/sh
# Compares two goldens with their actuals, and says whether they share their edits. Each argument
# is the body of a graph, with | between its lines and A for torch.ops.aten.
graph() {
    echo 'def forward(self, x: "f32[2, 6]", y: "f32[2, 6]"):'
    echo "$1" | tr '|' '\n' | sed 's/^/    /; s/A\./torch.ops.aten./'
}
mkdir -p old new
graph "$1" >old/a
graph "$2" >new/a
graph "$3" >old/b
graph "$4" >new/b
graphdiff old new | grep 'golden:\|same edit'
