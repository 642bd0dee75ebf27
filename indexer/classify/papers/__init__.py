"""The published methods that the default is measured against, each usable by name.

`genre_svm` is Dong, Lin and Yang's, `zoned_bayes` (`sfc`) and `jfc` are Gu et al.'s, and `knn` is
Li and Liu's.
"""
