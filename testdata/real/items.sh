# Prints one line for each item that `graphdiff --inspect` finds in the file.
graphdiff --inspect --format=json "$1" | python3 -S -c '
import json, sys
fields = "dialect compile_id rank nodes subgraphs guards reasons unparsed_lines".split()
for item in json.load(sys.stdin)["items"]:
    print(item["line"], item["kind"], *(f"{f}={item[f]}" for f in fields if item.get(f) is not None))'
