"""The local path's stages on Spark. Importing these modules needs no PySpark."""
