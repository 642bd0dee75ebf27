"""The default method, that of the shipped models: a linear SVM blended with a small network.

`classifier` is the method itself. A page becomes `terms` and, through a `word_table`, `features`;
a model reads those as its `columns`. `ensemble` predicts, `reasons` explains, and
`ensemble_trainer` trains.
"""
