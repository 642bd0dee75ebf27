"""Labelling an index that another application built."""
