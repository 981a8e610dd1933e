# One golden for the variants of torch.export: strict, non-strict, serdes, retrace, and with or
# without run_decompositions(). Copy it, and keep only the rules that your tests need.
version: 1

# Python spellings that decompose to one core operator.
aliases:
  aten.divide: aten.div
  aten.true_divide: aten.div
  aten.multiply: aten.mul
  aten.subtract: aten.sub
  aten.absolute: aten.abs
  aten.negative: aten.neg
  aten.clip: aten.clamp
  aten.concat: aten.cat
  aten.reshape: aten.view
  aten._unsafe_view: aten.view

# The variants differ in how many of these they leave behind.
transparent:
  - aten.detach
  - aten.detach_
  - aten.alias
  - aten.clone
  - aten.lift_fresh_copy

ignore:
  keywords:
    - pin_memory
    - {operator: aten._to_copy, keyword: layout}
