"""Predicting, training and evaluating labels."""
