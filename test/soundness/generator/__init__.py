"""Draws a CUDA program from a seed.

A family (program.py lists them) draws a kernel and a shape for it from shared
parts (indices, work, grids); host.py spells the launch; program.py puts the text
together, and layout.py deals it out to files.

A program is either fixable or a near miss: the same, but for one feature that
breaks one safety condition. Both must be free of races and of bad accesses.

In the families' tables, `«harmless|harmful»` is the one text in a fixable program
and the other in a near miss. `T` is the element type, and `SEED` is the seed, which
keeps a macro apart from those of other programs.
"""
