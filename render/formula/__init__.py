"""A declared subset of TeX: one parser, and a writer each for terminals, MathML and Typst."""
