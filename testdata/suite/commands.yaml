version: 1
golden: expect/{name}.txt
command: [sh, dump.sh, "{name}"]
cases:
  - sin
  - name: cos
    variants:
      - plain
      - {name: renamed, command: [sh, dump.sh, cos, "{variant}"]}
      - {name: bytes, command: [sh, dump.sh, cos, "{variant}"], exact: true, xfail: true}
  - {name: no-shell, command: [echo, "$HOME; *"]}
  - {name: crash, command: [sh, -c, "echo partial; echo Traceback >&2; echo Boom >&2; exit 3"]}
  - {name: known-crash, command: [sh, -c, "kill -9 $$"], xfail: segfaults}
  - {name: slow, command: [sh, -c, "sleep 100 & sleep 100"], timeout: 1}
  - {name: absent, command: [./no-such-program]}
  - {golden: other/*.txt}
