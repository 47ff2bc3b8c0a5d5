"""The mathematics: exact, pure and useful by itself.

Integers and fractions give exact results, which are SymPy expressions once a logarithm or a root
appears. Floats give floats. Positions count from 0, as elsewhere in Python.
"""
