"""The runs on a Spark cluster: `index_run`, `parquet` for classify, `distributed_knn` for train.

Importing these modules needs no PySpark.
"""
