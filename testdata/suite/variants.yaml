version: 1
variants: [strict, nonstrict, serdes]
actual: out/{name}.{variant}.txt
cases:
  - golden: expect/*.txt
  - golden: expect/known.txt
    xfail: {serdes: loses the overload}
